import type { Bitmap } from '../../reader';
import type { Box } from './box';
import type { PdfPage } from './document';

const FORMAT = { gray: 1, rgba: 4 };
const WHITE = 0xffffffff;
const WITH_ANNOTATIONS = 0x01;
const RED_FIRST = 0x10;
const ZLIB_LEVEL = 6;

const PIXELS_PER_POINT = 300 / 72;
// Tabloid at 300 dpi. Scanning apps often make a page of one point for each pixel.
const MOST_PIXELS = 17_000_000;

/** For OCR: the page's own content, or the part of it in `region`, in grey at 300 dpi. */
export function drawToRead(page: PdfPage, pixelLimit: number, region?: Box): Bitmap {
  const { pdfium, handle } = page;
  const [across, down] = sizeOf(page);
  const fitting = Math.sqrt(Math.min(MOST_PIXELS, pixelLimit) / (across * down));
  const scale = Math.min(PIXELS_PER_POINT, fitting);
  const pageWidth = wholePixels(across * scale);
  const pageHeight = wholePixels(down * scale);

  const pixelAt = (x: number, y: number): [number, number] => {
    const { memory } = pdfium;
    pdfium.FPDF_PageToDevice(
      handle,
      0,
      0,
      pageWidth,
      pageHeight,
      0,
      x,
      y,
      memory.out,
      memory.out + 4,
    );
    return [clamp(memory.int(0), pageWidth), clamp(memory.int(1), pageHeight)];
  };
  const [x0, y0] = region ? pixelAt(region.left, region.top) : [0, 0];
  const [x1, y1] = region ? pixelAt(region.right, region.bottom) : [pageWidth, pageHeight];
  const left = Math.min(x0, x1);
  const top = Math.min(y0, y1);
  const width = wholePixels(Math.abs(x1 - x0));
  const height = wholePixels(Math.abs(y1 - y0));

  const data = paint(page, 'gray', width, height, (bitmap) =>
    pdfium.FPDF_RenderPageBitmap(bitmap, handle, -left, -top, pageWidth, pageHeight, 0, 0),
  );
  return { width, height, data };
}

/** As a viewer shows it, with its annotations and form fields. */
export function drawPng(page: PdfPage, longerSide: number): Buffer {
  const { pdfium, handle, form } = page;
  const [across, down] = sizeOf(page);
  const scale = longerSide / Math.max(across, down);
  const width = wholePixels(across * scale);
  const height = wholePixels(down * scale);
  const rgba = paint(page, 'rgba', width, height, (bitmap) => {
    const flags = WITH_ANNOTATIONS | RED_FIRST;
    pdfium.FPDF_RenderPageBitmap(bitmap, handle, 0, 0, width, height, 0, flags);
    pdfium.FPDF_FFLDraw(form, bitmap, handle, 0, 0, width, height, 0, flags);
  });
  const { memory } = pdfium;
  const length = pdfium.EPDF_PNG_EncodeRGBA(
    memory.keep(rgba),
    width,
    height,
    4 * width,
    ZLIB_LEVEL,
    memory.out,
  );
  return memory.copy(memory.int(0), length);
}

/** In points, once the page is cropped and turned. */
export function sizeOf({ pdfium, handle }: PdfPage): [across: number, down: number] {
  return [pdfium.FPDF_GetPageWidthF(handle), pdfium.FPDF_GetPageHeightF(handle)];
}

function paint(
  { pdfium }: PdfPage,
  format: keyof typeof FORMAT,
  width: number,
  height: number,
  draw: (bitmap: number) => void,
): Buffer {
  const rowBytes = format === 'gray' ? width : 4 * width;
  return pdfium.memory.filled(rowBytes * height, (pixels) => {
    const bitmap = pdfium.FPDFBitmap_CreateEx(width, height, FORMAT[format], pixels, rowBytes);
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    draw(bitmap);
    pdfium.FPDFBitmap_Destroy(bitmap);
  });
}

const wholePixels = (length: number): number => Math.max(1, Math.round(length));
const clamp = (value: number, most: number): number => Math.min(Math.max(value, 0), most);
