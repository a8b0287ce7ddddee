// What node.ts and browser.ts each provide, as `#platform`.

export type Stream = AsyncIterable<Uint8Array>;

export interface Content {
  name?: string;
  size?: number;
  repeatable: boolean;
  read(): Blob | Stream;
}

export interface Post {
  url: URL;
  headers: Record<string, string>;
  /** The body is these, one after another. */
  parts: (Blob | Stream)[];
  size: number | undefined;
  signal: AbortSignal;
  onSent: (bytes: number) => void;
}
