/** What the worker tells the sandboxed program. */
export interface PreviewOptions {
  format: 'pdf' | 'image';
  /** The most pixels along either side. */
  side: number;
}
