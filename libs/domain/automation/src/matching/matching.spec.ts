import { globFlaw, matchesGlob } from './glob';
import { TextSearch, patternFlaw } from './text-search';

const search = (text) => new TextSearch(text);
const capture = (text, pattern) => search(text).capture(pattern, Infinity);

test.each([
  ['*.pdf', 'SCAN 001.PDF', true],
  ['*.pdf', 'a.pdf.exe', false],
  ['*.pdf', 'apdf', false],
  ['*', '.hidden', true],
  ['*.{png,jp*g}', 'photo.jpeg', true],
  ['scan-[0-9]?.tif', 'scan-1😀.tif', true],
  ['ΟΔΟΣ*', 'οδοσα', true],
  ['[A-C]*', 'beta', true],
  ['[!a]*', 'Apple', false],
  ['Rechnung (März)+*', 'RECHNUNG (MÄRZ)+1', true],
  ['\\[draft\\] {x} [*', '[draft] {x} [1', true],
])('the glob %s on %s gives %s', (glob, name, expected) => {
  expect(matchesGlob(glob, name)).toBe(expected);
});

test('a glob that backtracking would never finish ends', () => {
  expect(matchesGlob(`${'*a'.repeat(120)}[bc]`, 'a'.repeat(255))).toBe(false);
});

test('a glob or pattern that cannot work is refused with its cause', () => {
  expect(globFlaw('[z-a]')).toMatch('range');
  expect(patternFlaw('INV-\\d+')).toMatch('needs a group');
  expect(patternFlaw('(\\d+')).toMatch('missing closing )');
  expect(patternFlaw('(?<=No )(\\d+)')).toMatch('lookaround');
  expect(patternFlaw('(a{1,900}b{1,900})')).toMatch('too complex');
  expect(patternFlaw('(?i)invoice (?:no|number)[.:]?\\s*(\\S{4,30})')).toBeUndefined();
});

test('a phrase is found in any case, across lines and ligatures', () => {
  expect(search('the ﬁnal\r\n  NOTICE').contains('Final notice')).toBe(true);
  expect(search('final, notice').contains('final notice')).toBe(false);
});

test('a phrase is found after a run of marks that would take minutes to sort', () => {
  expect(search(`a${'\u0301\uff9e'.repeat(500_000)} notice`).contains('notice')).toBe(true);
});

test('a match is the same wherever the windows fall', () => {
  for (let at = 3980; at < 4010; at += 1) {
    const text = `${'x'.repeat(at)}No 1\nNo 12345\n${'x'.repeat(2000)}`;
    expect(capture(text, '^No (\\d+)$')).toEqual({ outcome: 'found', value: '12345' });
  }
  expect(capture(`${'x'.repeat(9000)}y`, '(x)$')).toEqual({ outcome: 'no_match' });
  expect(capture('x'.repeat(9000), '(x+)')).toEqual({ outcome: 'match_too_long' });
});

test('a pattern that backtracking would never finish ends', () => {
  expect(capture(`${'a'.repeat(20_000)}!`, '(a+)+[bc]$')).toEqual({ outcome: 'no_match' });
});
