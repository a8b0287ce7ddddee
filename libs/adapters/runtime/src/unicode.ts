// The two half-width voicing marks are letters that decompose to marks.
const THIRTY_MARKS_AND_MORE =
  /(?:[^\P{M}\u034f]|\uff9e|\uff9f){30}(?=[^\P{M}\u034f]|\uff9e|\uff9f)/gu;

/**
 * String.normalize sorts a run of combining marks in quadratic time: hours, for a 10 MB run. So a
 * joiner ends each run after 30, as in Unicode's stream-safe format. No language needs as many.
 */
export function normalized(text: string, form: 'NFC' | 'NFKC'): string {
  return text.replace(THIRTY_MARKS_AND_MORE, '$&\u034f').normalize(form);
}
