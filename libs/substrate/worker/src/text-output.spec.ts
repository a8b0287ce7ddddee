import {
  MAX_SEARCH_WORDS,
  MAX_TEXT_CHARACTERS,
  MAX_TEXT_PAGES,
  TextOutput,
  searchWordsOf,
} from './text-output';

const page = (text, number = 1) => ({ number, text, source: 'embedded' });
const wordsIn = (text) => searchWordsOf([page(text)], new AbortController().signal);

test.each([
  ['no_text', []],
  ['text_too_large', [page('a'.repeat(MAX_TEXT_CHARACTERS)), page('a', 2)]],
  ['text_too_large', Array.from({ length: MAX_TEXT_PAGES + 1 }, (_, n) => page('', n + 1))],
])('text is skipped as %s, and never cut short', (reason, pages) => {
  expect(() => new TextOutput(pages)).toThrow(`Skipped: ${reason}`);
});

test.each([[[page('a', 0)]], [[page('a'), page('b')]], [[{ ...page('a'), source: 'guess' }]]])(
  'the pages %j fail at once, and not in SQL',
  (pages) => {
    expect(() => new TextOutput(pages)).toThrow(expect.objectContaining({ permanent: true }));
  },
);

test('a word is whole wherever it lies in a long page', async () => {
  expect(await wordsIn(`${' '.repeat(4093)}invoice`)).toEqual(['invoice']);
});

test('only the first words of a text are indexed', async () => {
  const numbers = Array.from({ length: MAX_SEARCH_WORDS + 9 }, (_, n) => String(n));
  expect(await wordsIn(numbers.join(' '))).toEqual(numbers.slice(0, MAX_SEARCH_WORDS));
});
