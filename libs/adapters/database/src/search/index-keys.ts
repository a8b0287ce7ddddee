import { GAP } from './words';

const KEY_LENGTH = 32;
// Few enough for the index to stay small. A shared hash costs a look at the text, and no wrong result.
const PAIR_BITS = 20;

/**
 * What the index files a run of words under: each word, and a hash of each pair of neighbours. The
 * pairs let it find a rare phrase of common words.
 */
export function keysOf(words: string[]): string[] {
  const keys = new Set<string>();
  const pairs = new Set<number>();
  let before: number | undefined;
  for (const word of words) {
    if (word === GAP) {
      before = undefined;
      continue;
    }
    keys.add(word.length > KEY_LENGTH ? Array.from(word).slice(0, KEY_LENGTH).join('') : word);
    const hash = fnv1a(word);
    if (before !== undefined) {
      pairs.add(Math.imul(Math.imul(before, 31) ^ hash, 0x9e3779b1) >>> (32 - PAIR_BITS));
    }
    before = hash;
  }
  return [...keys, ...Array.from(pairs, (pair) => `#${pair.toString(36)}`)];
}

function fnv1a(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at += 1) {
    hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  }
  return hash;
}
