import { readItems } from './fixtures/read-items';
import { Fonts } from './pdf/fonts';
import { clusters, joined, leftToRight } from './pdf/pieces';
import { renderCaseSummary } from './render';
import { DETAILS, sampleSummary, sampleVersion } from './sample';

const NAME = `Déclaration Ελληνικά Договор ${'unbroken'.repeat(25)}.pdf`;
const VERSIONS = Array.from({ length: 30 }, (_, index) => sampleVersion(130 - index));
const LINES = Array.from({ length: 90 }, (_, index) => `line-${index};`);
const SUMMARY = sampleSummary({
  name: NAME,
  fields: JSON.stringify({ ancient: '𓀀', tall: LINES.join('\n'), broken: '\ud800\u0000' }),
  versions: VERSIONS,
  versionCount: 130,
});

const render = async (json, details = DETAILS) =>
  (await renderCaseSummary(json, 'pdf', details)).bytes;

describe('a long PDF', () => {
  let bytes, items, pages;
  beforeAll(async () => {
    bytes = await render(SUMMARY);
    items = readItems(bytes);
    pages = items.map((page) => page.map(({ str }) => str).join(''));
  });

  test('loses nothing of a long name, a tall cell or a hash', () => {
    expect(pages[0].replaceAll(' ', '')).toContain(NAME.replaceAll(' ', ''));
    for (const text of [...LINES, ...VERSIONS.map(({ sha256 }) => sha256)]) {
      expect(pages.join('')).toContain(text);
    }
  });

  test('keeps all text inside the margins', () => {
    const outside = items
      .flat()
      .filter(({ transform: [, , , , x, y], width }) => x < 47 || x + width > 548 || y < 28);
    expect(outside).toEqual([]);
  });

  test('numbers its pages, and repeats the headings on each page of a table', () => {
    pages.forEach((page, index) => expect(page).toContain(`Page ${index + 1} of ${pages.length}`));
    const ofTable = pages.filter((page) => page.includes('clamav'));
    expect(ofTable.length).toBeGreaterThan(1);
    for (const page of ofTable) expect(page).toContain('File and SHA-256');
  });

  test('says that a list was cut, and marks what it cannot draw', () => {
    expect(pages.join('')).toContain('Only the newest 30 of 130 are shown.');
    expect(pages.join('').replaceAll(' ', '')).toContain('ancient𓀀');
    expect(pages[0]).toContain('A small box holds the Unicode number');
  });

  test('embeds every font that it uses, and no other', () => {
    const count = (pattern) => bytes.toString('latin1').match(pattern)?.length;
    expect([count(/\/Subtype \/Type[01]/g), count(/\/FontFile2/g)]).toEqual([3, 3]);
  });

  test('has the same bytes every time, whatever was rendered between', async () => {
    await render(sampleSummary({ name: 'ﬁ عقد 合同' }));
    expect((await render(SUMMARY)).equals(bytes)).toBe(true);
  });
});

// Each expected piece is in reading order, and the list runs from left to right.
test.each([
  ['a decomposed accent is composed', 'Re\u0301sume\u0301', ['Résumé']],
  ['a combining mark stays on its letter', 'q\u0307', ['q\u0307']],
  ['Hebrew words run from the right', 'see אב גד now', ['see ', 'גד', ' ', 'אב', ' now']],
  ['brackets mirror, and numbers keep their order', 'عقد (12)', ['(', '12', ' )', 'عقد']],
  ['Arabic digits keep their order', 'رقم ١٢', ['١٢', ' ', 'رقم']],
  ['a Persian non-joiner stays in its word', 'می\u200Cشود', ['می\u200Cشود']],
  ['an override is marked, and reverses nothing', 'a\u202Efdp.exe', ['a', '[202e]', 'fdp.exe']],
  ['a script with no font is marked, vowel signs too', '𑀓𑀺', ['[11013]', '[1103a]']],
  ['a script beyond 16 bits runs from the right too', '𞤀𞤁 𞤂', ['𞤂', ' ', '𞤀𞤁']],
  ['a break hint is not drawn', 'ខ្មែរ\u200Bក', ['ខ្មែរក']],
  [
    'a tower of accents is marked',
    `q${'\u0301'.repeat(4)}`,
    ['q', '[301]', '[301]', '[301]', '[301]'],
  ],
])('%s', (_, text, expected) => {
  const pieces = leftToRight(joined(clusters(text, new Fonts(), 'regular')));
  const drawn = pieces.map(({ font, shown }) =>
    font ? shown : `[${shown.codePointAt(0)?.toString(16)}]`,
  );
  expect(drawn).toEqual(expected);
});
