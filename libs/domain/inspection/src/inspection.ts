import { join } from 'node:path';

/** What the worker asks of the sandboxed program. */
export interface InspectionRequest {
  /** A scratch folder. The file lies in it under the name `0`. */
  folder: string;
  /** The name that the file came with. */
  name: string;
  /** Whether to unpack every file that it holds, at any depth. */
  unpack: boolean;
  /** Whether to look for active content. */
  examine: boolean;
}

export const OBSTACLES = ['unreadable_container', 'encrypted', 'limits_exceeded'] as const;
export type Obstacle = (typeof OBSTACLES)[number];

/** `inert`: parsed whole, and harmless. `active`: it can run code. `unknown`: neither was shown. */
export const NATURES = ['inert', 'active', 'unknown'] as const;
export type Nature = (typeof NATURES)[number];

export interface Inspection {
  contentType: string;
  /** How many files were unpacked. They lie in the folder under the names `1`, `2` and so on. */
  parts: number;
  /** Each format that had to be opened, such as `gzip`, and each method, such as `zip/Deflate`. */
  packings: string[];
  /**
   * The numbers of the PDFs that opened with no password, and of every file that holds one. An
   * engine may call these encrypted, but all that they hold is among the parts.
   */
  unlocked: number[];
  /** Why the parts are not all that it holds. */
  obstacle: Obstacle | null;
  /** Null if it was not examined. */
  nature: Nature | null;
}

export const MAX_DEPTH = 16;
export const MAX_PARTS = 10_000;
/** Of all the parts together. It is clamd's MaxScanSize as shipped. */
export const MAX_UNPACKED_BYTES = 2000 * 1024 ** 2;

export function partPath(folder: string, number: number): string {
  return join(folder, String(number));
}
