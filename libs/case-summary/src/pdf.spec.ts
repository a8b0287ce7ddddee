import { execFileSync } from 'node:child_process';
import { loadFonts } from './pdf/fonts';
import { clusters, joined, leftToRight } from './pdf/pieces';
import { renderCaseSummary } from './render';
import { FACTS, sampleSummary, sampleVersion } from './sample';

// PDF.js is another implementation, and needs real ES modules, so it reads in a process of its own.
const READER = `
  import { buffer } from 'node:stream/consumers';
  import { getDocumentProxy } from 'unpdf';
  const pdf = await getDocumentProxy(new Uint8Array(await buffer(process.stdin)));
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number += 1) {
    pages.push((await (await pdf.getPage(number)).getTextContent()).items);
  }
  console.log(JSON.stringify(pages));`;

const NAME = `Déclaration Ελληνικά Договор ${'unbroken'.repeat(25)}.pdf`;
const VERSIONS = Array.from({ length: 30 }, (_, index) => sampleVersion(130 - index));
const LINES = Array.from({ length: 90 }, (_, index) => `line-${index};`);
const SUMMARY = sampleSummary({
  name: NAME,
  fields: JSON.stringify({ chinese: '合同', tall: LINES.join('\n'), broken: '\ud800\u0000' }),
  versions: VERSIONS,
  versionCount: 130,
});

const render = async (json, facts = FACTS) => (await renderCaseSummary(json, 'pdf', facts)).bytes;

describe('a long PDF', () => {
  let bytes, items, pages;
  beforeAll(async () => {
    bytes = await render(SUMMARY);
    const options = { input: bytes, cwd: __dirname, encoding: 'utf8' } as const;
    items = JSON.parse(execFileSync('node', ['--input-type=module', '-e', READER], options));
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
    expect(pages.join('').replaceAll(' ', '')).toContain('chinese5408540C');
    expect(pages[0]).toContain('A small box holds the Unicode number');
  });

  test('embeds every font that it uses', () => {
    const count = (pattern) => bytes.toString('latin1').match(pattern)?.length;
    expect([count(/\/Subtype \/Type[01]/g), count(/\/FontFile2/g)]).toEqual([3, 3]);
  });

  test('has the same bytes every time, whatever was rendered between', async () => {
    await render(sampleSummary({ name: 'ﬁ عقد' }));
    expect((await render(SUMMARY)).equals(bytes)).toBe(true);
  });
});

// Each expected piece is in reading order, and the list runs from left to right.
test.each([
  ['a decomposed accent is composed', 'Re\u0301sume\u0301', ['Résumé']],
  ['a combining mark stays on its letter', 'q\u0307', ['q\u0307']],
  ['Hebrew words run from the right', 'see אב גד now', ['see ', 'גד', ' ', 'אב', ' now']],
  ['brackets mirror, and numbers keep their order', 'عقد (12)', ['(', '12', ')', ' ', 'عقد']],
  ['Arabic digits keep their order', 'رقم ١٢', ['١', '٢', ' ', 'رقم']],
  ['a Persian non-joiner stays in its word', 'می\u200Cشود', ['می\u200Cشود']],
  ['an override is marked, and reverses nothing', 'a\u202Efdp.exe', ['a', '[202e]', 'fdp.exe']],
  ['a script with no glyphs is marked, vowel signs too', 'कि', ['[915]', '[93f]']],
  [
    'a tower of accents is marked',
    `q${'\u0301'.repeat(4)}`,
    ['q', '[301]', '[301]', '[301]', '[301]'],
  ],
])('%s', (_, text, expected) => {
  const pieces = leftToRight(joined(clusters(text, loadFonts().regular.font)));
  const shown = pieces.map(({ kind, text }) =>
    kind === 'mark' ? `[${text.codePointAt(0)?.toString(16)}]` : text,
  );
  expect(shown).toEqual(expected);
});
