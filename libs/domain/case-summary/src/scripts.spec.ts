import { execFileSync } from 'node:child_process';
import { inflateSync } from 'node:zlib';
import { checkProgram } from '@mailroom/local-services';
import { create } from 'fontkit';
import { shippedFiles } from '../package.json';
import { NAMES, RIGHT_TO_LEFT_NAMES } from './fixtures/names';
import { readItems } from './fixtures/read-items';
import { FAMILIES } from './pdf/font-files';
import { Fonts } from './pdf/fonts';
import { breakLines } from './pdf/line-breaks';
import { clusters, joined } from './pdf/pieces';
import { renderCaseSummary } from './render';
import { DETAILS, sampleSummary } from './sample';

const pdftotext = checkProgram('pdftotext');
if (pdftotext === undefined) process.stderr.write('Not checked, for want of pdftotext: reports.\n');

const TITLE = '合同 계약서 हिन्दी ที่ดิน မြန်မာ 📄.pdf';
const FIELDS = { ...NAMES, ...RIGHT_TO_LEFT_NAMES };
const fonts = new Fonts();

/** Each embedded font's name, and the glyphs that its codes draw. */
function embeddedFonts(pdf) {
  const source = pdf.toString('latin1');
  const stream = (number) => {
    const start = source.indexOf('stream\n', source.indexOf(`\n${number} 0 obj`)) + 7;
    return inflateSync(pdf.subarray(start, source.indexOf('\nendstream', start)));
  };
  const pattern = /\/FontName \/[A-Z]{6}\+(\S+).*?\/FontFile2 (\d+).*?\/CIDToGIDMap (\d+)/gs;
  return Array.from(source.matchAll(pattern), ([, name, program, map]) => {
    const font = create(stream(program));
    const ids = stream(map).toString('hex').match(/..../g).slice(1);
    return { name, font, glyphs: ids.map((id) => font.getGlyph(parseInt(id, 16))) };
  });
}

describe('a PDF with names in every script', () => {
  let bytes;
  beforeAll(async () => {
    const summary = sampleSummary({ name: TITLE, fields: JSON.stringify(FIELDS) });
    ({ bytes } = await renderCaseSummary(summary, 'pdf', DETAILS));
  });

  test('draws no missing glyph and no blank one, from subsets that hold nothing else', () => {
    const embedded = embeddedFonts(bytes);
    expect(embedded.length).toBeGreaterThan(Object.keys(NAMES).length);
    for (const { name, font, glyphs } of embedded) {
      const ids = new Set(glyphs.map(({ id }) => id));
      const blank = new Set(glyphs.filter(({ path }) => path.commands.length === 0));
      // A space, or a hidden joiner, is the one glyph that may be blank.
      expect({
        name,
        missing: ids.has(0),
        blank: blank.size > 1 || blank.size === ids.size,
      }).toEqual({
        name,
        missing: false,
        blank: false,
      });
      expect(font.numGlyphs).toBeLessThan(100);
    }
  });

  test('has no boxes, and reads as it was typed in a reader that ignores ActualText', () => {
    const text = readItems(bytes)
      .flat()
      .map(({ str }) => str)
      .join('');
    expect(text).not.toContain('A small box');
    // PDF.js gives Lao's compound vowel in its two parts.
    const visible = (each) => each.normalize('NFKC').replace(/[\s\p{Cf}]/gu, '');
    for (const name of [TITLE, ...Object.values(NAMES)])
      expect(visible(text)).toContain(visible(name));
  });

  const describeWithPoppler = pdftotext ? describe : describe.skip;
  describeWithPoppler('pdftotext', () => {
    test('gives each name back as it was typed', () => {
      const output = execFileSync(pdftotext, ['-layout', '-', '-'], {
        input: bytes,
        encoding: 'utf8',
      });
      const lines = output.replace(/\p{Bidi_Control}/gu, '').split('\n');
      const found = Object.fromEntries(lines.map((line) => line.trim().split(/ {2,}/)));
      // Poppler does not know that these two run from the right.
      const known = Object.fromEntries(
        Object.entries(FIELDS).filter(([script]) => !['Nko', 'Adlam'].includes(script)),
      );
      expect(found).toMatchObject(known);
      expect(lines).toContain(TITLE);
    });
  });
});

test('the build ships a licence and the files of every family', () => {
  const shipped = new RegExp(shippedFiles.fonts['^@fontsource']);
  const characters = [...new Set(Object.values(FIELDS).join(''))];
  for (const family of FAMILIES) {
    const files = characters.flatMap((each) =>
      [400, 700].flatMap((weight) => family.filesFor(each, weight)),
    );
    expect(files.length).toBeGreaterThan(0);
    const inPackage = files.map((file) => file.slice(file.indexOf('files/')));
    expect(['LICENSE', ...inPackage].filter((file) => !shipped.test(file))).toEqual([]);
  }
});

/** The glyphs of one word, from left to right. */
function glyphsOf(word) {
  const [{ font, shown, level }, ...others] = joined(clusters(word, fonts, 'regular'));
  expect(others).toEqual([]);
  const { glyphs } = font.shape(shown, level % 2 ? 'rtl' : 'ltr');
  return glyphs.map(({ id, y }) => ({ glyph: font.font.getGlyph(id), y }));
}
const idsOf = (word) => glyphsOf(word).map(({ glyph }) => glyph.id);

test.each(['कि', 'কে', 'ਕਿ', 'કિ', 'କେ', 'கெ', 'കെ', 'කෙ', 'កេ', 'ကေ'])(
  'the vowel of %s is drawn before the consonant that it follows',
  (syllable) => {
    expect(idsOf(syllable)).toEqual([expect.any(Number), ...idsOf(syllable[0])]);
  },
);

test.each(['क्ष', 'ক্ষ', 'ક્ષ', 'କ୍ଷ', 'க்ஷ', 'ക്ഷ', '👩‍💻', '👨‍👩‍👧', '🇯🇵', '1️⃣'])(
  '%s is joined into one glyph',
  (sequence) => {
    const inked = glyphsOf(sequence).filter(({ glyph }) => glyph.path.commands.length > 0);
    expect(inked).toHaveLength(1);
  },
);

test('an Arabic letter has another form at the start, middle and end of a word', () => {
  expect(new Set([...idsOf('ععع'), ...idsOf('ع')]).size).toBe(4);
});

test('a Hebrew word starts at the right', () => {
  expect(idsOf('אב')).toEqual([...idsOf('ב'), ...idsOf('א')]);
});

test('a Thai tone mark stands above the vowel', () => {
  const [, vowel, tone] = glyphsOf('ที่');
  expect(tone.glyph.bbox.minY + tone.y * 1000).toBeGreaterThan(vowel.glyph.bbox.maxY - 100);
});

test("a Bengali vowel in the middle of a word does not take a word's first form", () => {
  const { font } = clusters('কে', fonts, 'regular')[0].font;
  expect(idsOf('ককে')[1]).toBe(font.glyphForCodePoint(0x9c7).id);
});

test.each([
  ['直', 'regular', /sans-sc-\d+-400/],
  ['直す', 'regular', /sans-jp-\d+-400/],
  ['直한', 'bold', /sans-kr-\d+-700/],
])('the Han of %s in %s has its regional form', (text, face, font) => {
  expect(clusters(text, fonts, face)[0].font.name).toMatch(font);
});

// Widths here are counted in clusters.
test.each([
  ['Thai breaks between words', 'ภาษาไทยง่ายมาก', 6, ['ภาษา', 'ไทยง่าย', 'มาก']],
  ['Khmer breaks between words', 'ខ្ញុំទៅផ្សារ', 3, ['ខ្ញុំទៅ', 'ផ្សារ']],
  ['Japanese starts no line with a stop', '契約書。「建物」', 3, ['契約', '書。', '「建', '物」']],
  ['Tibetan breaks after a syllable', 'བོད་ཡིག་', 4, ['བོད་', 'ཡིག་']],
  ['a word that is too wide keeps its conjuncts', 'क्षेत्रक्षि', 1, ['क्षे', 'त्र', 'क्षि']],
])('%s', (_, text, width, expected) => {
  const lines = breakLines(clusters(text, fonts, 'regular'), width, ({ length }) => length);
  expect(lines.map((line) => line.map((piece) => piece.text).join(''))).toEqual(expected);
});

test('a text longer than a window of the segmenter keeps every cluster whole', () => {
  const pieces = clusters(`a${'क्षि👍🏽'.repeat(200)}`, fonts, 'regular');
  expect(new Set(pieces.map(({ text }) => text))).toEqual(new Set(['a', 'क्षि', '👍🏽']));
  expect(pieces).toHaveLength(401);
});
