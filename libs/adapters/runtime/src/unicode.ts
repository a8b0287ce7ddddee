// The two half-width voicing marks are letters that decompose to marks.
const THIRTY_MARKS_AND_MORE =
  /(?:[^\P{M}\u034f]|\uff9e|\uff9f){30}(?=[^\P{M}\u034f]|\uff9e|\uff9f)/gu;
const SAMPLE_BYTES = 8192;

/**
 * String.normalize sorts a run of combining marks in quadratic time: hours, for a 10 MB run. So a
 * joiner ends each run after 30, as in Unicode's stream-safe format. No language needs as many.
 */
export function normalized(text: string, form: 'NFC' | 'NFKC'): string {
  return text.replace(THIRTY_MARKS_AND_MORE, '$&\u034f').normalize(form);
}

/** Told by its mark, or else by the zero half of most characters, which Latin script has. */
export function utf16Of(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const mark = bytes.toString('hex', 0, 2);
  if (mark === 'fffe') return 'utf-16le';
  if (mark === 'feff') return 'utf-16be';

  const units = Math.floor(Math.min(bytes.length, SAMPLE_BYTES) / 2);
  let lean = 0;
  for (let at = 0; at < units * 2; at += 2) {
    lean += Number(bytes[at + 1] === 0) - Number(bytes[at] === 0);
  }
  if (units < 2 || Math.abs(lean) <= units / 2) return undefined;
  return lean > 0 ? 'utf-16le' : 'utf-16be';
}
