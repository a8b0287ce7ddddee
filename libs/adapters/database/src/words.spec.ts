import fc from 'fast-check';
import { pastPrefix, wordsOf } from './words';

const finds = (query, name) =>
  wordsOf(query).every((start) => wordsOf(name).some((word) => word.startsWith(start)));

it('a name splits at punctuation and digits, and each word counts once', () => {
  expect(wordsOf('Invoice_March2026 (invoice).PDF')).toEqual(['invoice', 'march', '2026', 'pdf']);
});

it.each([
  ['resume', 'Re\u0301sumé'],
  ['istanbul', 'İSTANBUL'],
  ['οδοσ', 'Οδός'],
  ['file', 'ﬁle'],
  ['求書', '三月の請求書です'],
  ['データ', 'ﾃﾞｰﾀ一覧'],
  ['invoice', '請求書Invoice控え'],
  ['청구', '청구서'],
])('%s finds %s', (query, name) => {
  expect(wordsOf(query)).not.toEqual([]);
  expect(finds(query, name)).toBe(true);
});

it('characters in another order are not found', () => {
  expect(finds('書求', '請求書')).toBe(false);
});

it('every word fits its column, and holds nothing that SQL refuses', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 255, size: 'max' }), (text) => {
      for (const word of wordsOf(text + 'a'.repeat(99))) {
        expect(word).toMatch(/^[^\p{Cc}\p{Cs}]{1,32}$/u);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});

it.each([
  ['code point', (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)) < 0],
  ['UTF-16 unit', (a, b) => a < b],
])("a prefix's range holds the words that start with it and no others, by %s", (_order, before) => {
  const letters = ['a', 'b', 'z', '山', '\uFA11', '\u{203FF}', '\u{20400}'];
  const words = letters.flatMap((first) => [first, ...letters.map((second) => first + second)]);

  for (const prefix of words) {
    const inRange = words.filter(
      (word) => !before(word, prefix) && before(word, pastPrefix(prefix)),
    );
    expect(inRange).toEqual(words.filter((word) => word.startsWith(prefix)));
  }
});
