declare module 'tesseract.js-core/tesseract-core-simd-lstm.js' {
  export interface TessBaseApi {
    /** 0 on success. */
    Init(dataFolder: string, languages: string, engineMode: number): number;
    SetPageSegMode(mode: number): void;
    SetVariable(name: string, value: string): boolean;
    /** Decodes the file `/input`. 0 on success. */
    SetImageFile(exifOrientation: number, radians: number): number;
    /** Recognizes the image. A row for each block, paragraph, line and word. */
    GetTSVText(page: number): string;
  }

  export interface TesseractCore {
    TessBaseAPI: new () => TessBaseApi;
    /** A file system in the engine's own memory. */
    FS: { writeFile(path: string, bytes: Uint8Array, options?: { canOwn: boolean }): void };
  }

  export default function start(options: { wasmBinary: ArrayBuffer }): Promise<TesseractCore>;
}
