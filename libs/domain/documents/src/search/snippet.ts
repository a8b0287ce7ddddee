import { placedWordsOf, spaced } from '@mailroom/database';

const BEFORE = 60;
const LENGTH = 200;

/** About a line of the text, as it was written, around the first place that has `inText`. */
export function snippetOf(text: string, inText: string): string {
  const words = placedWordsOf(text);
  const joined = spaced(words.map(({ word }) => word));
  const passed = joined.slice(0, joined.indexOf(inText) + 1).split(' ').length - 2;
  const at = words[passed]?.at ?? 0;

  const start = Math.max(0, at - BEFORE);
  const isCutBefore = start > 0;
  const isCutAfter = start + LENGTH < text.length;
  let before = text.slice(start, at);
  let rest = text.slice(at, start + LENGTH);
  // Drops a word that the cut went through, unless it is too long to be one.
  if (isCutBefore) before = before.replace(/^\S{0,20}\s/, '');
  if (isCutAfter) rest = rest.replace(/\s\S{0,20}$/, '');
  const line = (before + rest)
    .replace(/\p{Cs}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return `${isCutBefore ? '…' : ''}${line}${isCutAfter ? '…' : ''}`;
}
