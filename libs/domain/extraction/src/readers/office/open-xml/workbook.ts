import { attributeOf, type XmlVisitor } from '@mailroom/inspection/parsers/xml';
import { Refusal } from '@mailroom/sandbox/child';
import type { Draft } from '../../draft';
import { NumberFormats } from '../number-formats';
import type { Package } from '../package';
import { writePart } from './part-text';
import { Relationships } from './relationships';

export async function writeWorkbook(
  zip: Package,
  main: string,
  related: Relationships,
  draft: Draft,
): Promise<void> {
  const formats = new NumberFormats();
  const sheets = new Map<string, string>();
  await zip.walk(main, {
    open(element) {
      if (/^(1|true)$/.test(attributeOf(element, 'date1904'))) formats.startsIn1904 = true;
      if (element.name !== 'sheet') return;
      const sheet = related.namedBy(element);
      if (sheet) sheets.set(sheet.target, attributeOf(element, 'name'));
      // A sheet of macros may name no part.
      else if (attributeOf(element, 'id') !== '') throw new Refusal('corrupt');
    },
  });
  const [styles] = related.targets('styles');
  if (styles) await zip.walk(styles, stylesInto(formats));
  const strings: string[] = [];
  const [shared] = related.targets('sharedStrings');
  if (shared)
    await zip.walk(
      shared,
      valuesOf('si', (text) => strings.push(text)),
    );

  for (const [index, [sheet, name]] of [...sheets].entries()) {
    if (index > 0) draft.breakPage();
    draft.write(name);
    await zip.walk(sheet, cellsInto(draft.inset(), strings, formats));
    for (const part of (await Relationships.of(zip, sheet)).targets('drawing', 'comments')) {
      await writePart(zip, part, draft.inset());
    }
  }
}

function stylesInto(formats: NumberFormats): XmlVisitor {
  // Conditional and named styles have elements of the same names.
  let list = '';
  return {
    open(element) {
      const { name } = element;
      const id = Number(attributeOf(element, 'numFmtId'));
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) list = name;
      if (list === 'cellXfs' && name === 'xf') formats.addStyle(id);
      if (list === 'numFmts' && name === 'numFmt') {
        formats.define(id, attributeOf(element, 'formatCode'));
      }
    },
  };
}

/** Gives the text of each `holder`, without its formula or its reading aids. */
function valuesOf(holder: string, use: (text: string) => void): XmlVisitor {
  let value = '';
  let inValue = false;
  let inAid = false;
  return {
    open({ name }) {
      if (name === holder) value = '';
      if (name === 'rPh') inAid = true;
      inValue = !inAid && (name === 't' || name === 'v');
    },
    text(text) {
      if (inValue) value += text;
    },
    close(name) {
      inValue = false;
      if (name === 'rPh') inAid = false;
      if (name === holder) use(value.replace(/_x([\da-f]{4})_/gi, characterOf));
    },
  };
}

const characterOf = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));

function cellsInto(draft: Draft, strings: string[], formats: NumberFormats): XmlVisitor {
  let type = '';
  let style = 0;
  const show = (value: string): string => {
    if (type === 's') return strings[Number(value)] ?? '';
    if (type === 'b') return /^(1|true)$/.test(value) ? 'TRUE' : 'FALSE';
    if (type === 'd') return value.replace(/T(00:00:00[.0]*Z?$)?/, ' ').trim();
    const isNumber = (type === '' || type === 'n') && Number.isFinite(Number(value));
    return isNumber ? formats.show(Number(value), style) : value;
  };
  const values = valuesOf('c', (value) => {
    if (value !== '') draft.write(show(value));
    draft.endCell();
  });
  return {
    ...values,
    open(element) {
      if (element.name === 'row') draft.breakRow();
      if (element.name === 'c') {
        type = attributeOf(element, 't');
        style = Number(attributeOf(element, 's'));
      }
      values.open(element);
    },
  };
}
