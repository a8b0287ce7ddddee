import { Refusal } from '@mailroom/sandbox/child';
import type { Handle, Pdfium } from './pdfium';

const NEEDS_A_KEY = [4, 5]; // FPDF_ERR_PASSWORD and FPDF_ERR_SECURITY

export interface PdfPage {
  pdfium: Pdfium;
  handle: Handle;
  /** The document's form fields. */
  form: Handle;
}

export class PdfDocument {
  readonly pageCount: number;
  private readonly handle: Handle;
  private readonly form: Handle;

  constructor(
    private readonly pdfium: Pdfium,
    bytes: Uint8Array,
  ) {
    this.handle = pdfium.FPDF_LoadMemDocument(pdfium.memory.keep(bytes), bytes.length, '');
    if (this.handle === 0) {
      throw new Refusal(NEEDS_A_KEY.includes(pdfium.FPDF_GetLastError()) ? 'encrypted' : 'corrupt');
    }
    this.pageCount = pdfium.FPDF_GetPageCount(this.handle);
    const formInfo = pdfium.PDFiumExt_OpenFormFillInfo();
    this.form = pdfium.PDFiumExt_InitFormFillEnvironment(this.handle, formInfo);
  }

  /** The page's handles are good only until `use` returns. */
  withPage<Result>(index: number, use: (page: PdfPage) => Result): Result {
    const { pdfium, form } = this;
    const handle = pdfium.FPDF_LoadPage(this.handle, index);
    if (handle === 0) throw new Refusal('corrupt');
    pdfium.FORM_OnAfterLoadPage(handle, form);
    const result = use({ pdfium, handle, form });
    pdfium.FORM_OnBeforeClosePage(handle, form);
    pdfium.FPDF_ClosePage(handle);
    return result;
  }
}
