import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';

/** Where one of PDFium's objects lies in its memory. 0 is none. */
export type Handle = number;

export type Pdfium = WrappedPdfiumModule & { memory: Memory };

// They take only numbers, and the library's wrapper would cost more than they do.
const FOR_EACH_GLYPH: (keyof WrappedPdfiumModule)[] = [
  'FPDFText_IsGenerated',
  'FPDFText_GetTextObject',
  'FPDFText_GetCharOrigin',
  'FPDFText_GetLooseCharBox',
  'FPDFText_GetUnicode',
];

export async function startPdfium(wasmBinary: ArrayBuffer): Promise<Pdfium> {
  const library = await init({ wasmBinary });
  library.PDFiumExt_Init();
  const exported = library.pdfium.wasmExports as unknown as Record<string, unknown>;
  const unwrapped = Object.fromEntries(FOR_EACH_GLYPH.map((name) => [name, exported[name]]));
  return { ...library, ...unwrapped, memory: new Memory(library.pdfium) };
}

/** PDFium's C functions answer through pointers. Keep no view of its memory, which moves as it grows. */
class Memory {
  /** Room for the numbers that one call gives. */
  readonly out: number;

  constructor(private readonly module: WrappedPdfiumModule['pdfium']) {
    this.out = this.allocate(64);
  }

  int(index: number): number {
    return this.module.HEAP32[this.out / 4 + index] ?? 0;
  }

  float(index: number): number {
    return this.module.HEAPF32[this.out / 4 + index] ?? 0;
  }

  double(index: number): number {
    return this.module.HEAPF64[this.out / 8 + index] ?? 0;
  }

  /** The copy is never freed. */
  keep(bytes: Uint8Array): number {
    const pointer = this.allocate(bytes.length);
    this.module.HEAPU8.set(bytes, pointer);
    return pointer;
  }

  copy(pointer: number, length: number): Buffer {
    return Buffer.from(this.module.HEAPU8.subarray(pointer, pointer + length));
  }

  /** Lends a buffer, and gives what was written to it. */
  filled(length: number, fill: (pointer: number) => void): Buffer {
    const pointer = this.allocate(length);
    fill(pointer);
    const bytes = this.copy(pointer, length);
    this.module.wasmExports.free(pointer);
    return bytes;
  }

  /** For a function that tells the length that it needs when it is given no buffer. */
  bytes(get: (pointer: number, length: number) => number): Buffer {
    const length = get(0, 0);
    return this.filled(length, (pointer) => get(pointer, length));
  }

  text(get: (pointer: number, length: number) => number): string {
    return this.bytes(get).toString('utf16le').slice(0, -1);
  }

  private allocate(length: number): number {
    const pointer = this.module.wasmExports.malloc(length);
    if (pointer === 0) throw new RangeError('PDFium is out of memory.');
    return pointer;
  }
}
