export interface Limits {
  /** Resident memory of the whole process: heap, buffers, WebAssembly and all. */
  memoryBytes: number;
  /** By the clock, from when the program has its input. */
  seconds: number;
  pages: number;
  /** Of one page or image. */
  pixels: number;
  /** Of the result, as JSON. */
  resultBytes: number;
}

/** The first line of the program's input. The file's bytes follow it. */
export interface Request<Options = unknown> {
  options: Options;
  limits: Limits;
}

export type Reply = { result: unknown } | { refused: string } | { fault: string };

// Libraries print, so the reply does not travel on standard output.
export const INPUT_FD = 3;
export const REPLY_FD = 4;
