export interface Limits {
  /** Resident memory of all of one file's processes: heap, buffers, WebAssembly and all. */
  memoryBytes: number;
  /** By the clock, from when the program has its input. */
  seconds: number;
  pages: number;
  /** Of one page or image. */
  pixels: number;
  /** Of one answer, as JSON. */
  resultBytes: number;
}

/** The first line of the program's input. The file's bytes follow it. */
export interface Request<Options = unknown> {
  options: Options;
  limits: Limits;
}

/** One line of JSON, for each question. */
export type Reply = { result: unknown } | { refused: string; detail?: string } | { fault: string };

// Libraries print, so the reply does not travel on standard output.
export const INPUT_FD = 3;
export const REPLY_FD = 4;
export const QUESTION_FD = 5;
