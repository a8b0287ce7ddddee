// Each segment copies its whole input in Node.js 20, so a long text is read a window at a time.
const WINDOW = 512;

export const GRAPHEMES = new Intl.Segmenter('en', { granularity: 'grapheme' });
export const WORDS = new Intl.Segmenter('en', { granularity: 'word' });

/** The parts of a text, which join to the whole of it. */
export function segments(text: string, segmenter: Intl.Segmenter): string[] {
  const all: string[] = [];
  let start = 0;
  while (start < text.length) {
    const window = text.slice(start, start + WINDOW);
    let parts = Array.from(segmenter.segment(window), ({ segment }) => segment);
    // The window's end may have cut the last part, and misled the segmenter about the one before.
    if (start + WINDOW < text.length) parts = parts.slice(0, Math.max(1, parts.length - 2));
    all.push(...parts);
    start += parts.join('').length;
  }
  return all;
}
