import fc from 'fast-check';
import { wordsOf } from './words';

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
