import { MAX_TEXT_CHARACTERS, MAX_TEXT_PAGES, TextOutput } from './text-output';

const page = (text, number = 1) => ({ number, text, source: 'embedded' });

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
