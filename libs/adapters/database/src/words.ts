const MAX_WORD_LENGTH = 32;
// Unicode files the Japanese long-vowel mark under no script.
const UNSPACED_RUN =
  /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]+)/u;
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
  return [...new Set(words.map(shortened))];
}

const shortened = (word: string): string =>
  word.length > MAX_WORD_LENGTH ? Array.from(word).slice(0, MAX_WORD_LENGTH).join('') : word;

/**
 * The first text after every word that starts with `prefix`. Appending a highest character would
 * not do: PostgreSQL sorts by code point and SQL Server by UTF-16 unit, so they disagree on which.
 */
export function pastPrefix(prefix: string): string {
  return prefix.replace(/.$/u, (last) => String.fromCodePoint((last.codePointAt(0) ?? 0) + 1));
}

// Nothing marks where these scripts' words end, so each pair of neighbours stands for one.
function splitUnspaced(run: string): string[] {
  return run.split(UNSPACED_RUN).flatMap((part, index) => {
    if (index % 2 === 0) return part === '' ? [] : [part];
    const letters = Array.from(part);
    return letters.map((letter, at) => letter + (letters[at + 1] ?? ''));
  });
}
