const MAX_WORD_LENGTH = 32;
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
const ACCENTS = /[\u0300-\u036f]/g;

/**
 * The distinct words of a text, as the search index holds them: without case or accents. Stored
 * words were made by this function, so a change here needs a migration that makes them again.
 */
export function wordsOf(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENTS, '')
    .replaceAll('ς', 'σ')
    .normalize('NFC');
  const words = (folded.match(/\p{N}+|[\p{L}\p{M}]+/gu) ?? []).flatMap(splitUnspaced);
  return [...new Set(words.map((word) => Array.from(word).slice(0, MAX_WORD_LENGTH).join('')))];
}

// Nothing marks where these scripts' words end, so each pair of neighbours stands for one.
function splitUnspaced(run: string): string[] {
  if (!UNSPACED_SCRIPT.test(run)) return [run];
  const letters = Array.from(run);
  return letters.map((letter, index) => letter + (letters[index + 1] ?? ''));
}
