import type { Box } from './box';
import type { PdfPage } from './document';
import type { Handle } from './pdfium';

/** Text that lies on a page without being part of its content. */
export interface Note {
  text: string;
  box: Box;
  /** A field's value belongs in the line of its label. A comment would break that line's sentence. */
  isValue: boolean;
}

const SUBTYPE = { link: 2, freeText: 3, stamp: 13, popup: 16, widget: 20, watermark: 24 };
const FIELD = { comboBox: 4, listBox: 5, text: 6, signature: 7 };
const HIDDEN = 0x02;
const NOT_SHOWN = 0x20;
const FLATTENED = 1;
const PASSWORD = 1 << 13;

/** The values of the page's form fields, and its comments. */
export function readNotes(page: PdfPage): Note[] {
  const { pdfium } = page;
  const { memory } = pdfium;
  return mapShown(page, (annotation, subtype) => {
    // A link's contents describe it to a screen reader, and a pop-up repeats its parent's.
    if (subtype === SUBTYPE.link || subtype === SUBTYPE.popup) return [];
    const isValue = subtype === SUBTYPE.widget;
    const text = (isValue ? valueOf(page, annotation) : contentsOf(page, annotation)).trim();
    pdfium.FPDFAnnot_GetRect(annotation, memory.out);
    const x0 = memory.float(0);
    const y0 = memory.float(1);
    const x1 = memory.float(2);
    const y1 = memory.float(3);
    const left = Math.min(x0, x1);
    const right = Math.max(x0, x1);
    const box = { left, right, bottom: Math.min(y0, y1), top: Math.max(y0, y1) };
    return text === '' ? [] : [{ text, box, isValue }];
  }).flat();
}

/**
 * Makes stamps, signatures and the like part of the page, since their words are only in how they
 * look. Tells whether there were any: the page must then be loaded again, and has no notes left.
 */
export function flattenStamps(page: PdfPage): boolean {
  const { pdfium, handle, form } = page;
  const hasStamps = mapShown(page, (annotation, subtype) => {
    const isStamp =
      subtype === SUBTYPE.widget
        ? pdfium.FPDFAnnot_GetFormFieldType(form, annotation) === FIELD.signature
        : [SUBTYPE.stamp, SUBTYPE.watermark, SUBTYPE.freeText].includes(subtype) &&
          contentsOf(page, annotation) === '';
    // PDFium flattens all that is shown, and the rest was read as notes.
    if (!isStamp) pdfium.FPDFAnnot_SetFlags(annotation, HIDDEN);
    return isStamp;
  }).some(Boolean);
  return hasStamps && pdfium.FPDFPage_Flatten(handle, 0) === FLATTENED;
}

function mapShown<Result>(
  { pdfium, handle }: PdfPage,
  map: (annotation: Handle, subtype: number) => Result,
): Result[] {
  const results: Result[] = [];
  for (let index = 0, count = pdfium.FPDFPage_GetAnnotCount(handle); index < count; index++) {
    const annotation = pdfium.FPDFPage_GetAnnot(handle, index);
    if ((pdfium.FPDFAnnot_GetFlags(annotation) & (HIDDEN | NOT_SHOWN)) === 0) {
      results.push(map(annotation, pdfium.FPDFAnnot_GetSubtype(annotation)));
    }
    pdfium.FPDFPage_CloseAnnot(annotation);
  }
  return results;
}

function contentsOf({ pdfium }: PdfPage, annotation: Handle): string {
  return pdfium.memory.text((...buffer) =>
    pdfium.FPDFAnnot_GetStringValue(annotation, 'Contents', ...buffer),
  );
}

function valueOf({ pdfium, form }: PdfPage, field: Handle): string {
  const type = pdfium.FPDFAnnot_GetFormFieldType(form, field);
  if (![FIELD.text, FIELD.comboBox, FIELD.listBox].includes(type)) return '';
  if (type === FIELD.text && pdfium.FPDFAnnot_GetFormFieldFlags(form, field) & PASSWORD) return '';

  // A choice's value may be a code, for which a reader sees a label.
  const count = type === FIELD.text ? 0 : pdfium.FPDFAnnot_GetOptionCount(form, field);
  const labels = Array.from({ length: count }, (_, option) => option)
    .filter((option) => pdfium.FPDFAnnot_IsOptionSelected(form, field, option))
    .map((option) =>
      pdfium.memory.text((...buffer) =>
        pdfium.FPDFAnnot_GetOptionLabel(form, field, option, ...buffer),
      ),
    );
  if (labels.length > 0) return labels.join(', ');
  return pdfium.memory.text((...buffer) =>
    pdfium.FPDFAnnot_GetFormFieldValue(form, field, ...buffer),
  );
}
