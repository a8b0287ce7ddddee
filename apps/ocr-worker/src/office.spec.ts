import { sampleScan } from '@mailroom/extraction/samples';
import {
  SAVED_TYPES,
  compoundFileWith,
  docxWith,
  packageOf,
  savedFile,
} from '@mailroom/inspection/test-documents';
import sharp from 'sharp';
import { BUILT, textsOf } from './fixtures/read-text';

const [DOCX, DOC, RTF, XLSX, XLS, ODS] = [
  'letter.docx',
  'letter.doc',
  'letter.rtf',
  'ledger.xlsx',
  'ledger.xls',
  'ledger.ods',
].map((name) => SAVED_TYPES[name]);
const saved = (name, environment?) => textsOf(SAVED_TYPES[name], savedFile(name), environment);
const relationships = (targets) =>
  `<Relationships>${Object.entries(targets)
    .map(([target, kind]) => `<Relationship Id="${target}" Type="x/${kind}" Target="${target}"/>`)
    .join('')}</Relationships>`;
const paragraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
/** Each of `parts` is a kind of relationship and a content. Its name is also its id. */
const wordFile = (body, parts = {}) => {
  const each = (index) => Object.entries(parts).map(([name, part]) => [name, part[index]]);
  return packageOf({
    'word/document.xml': `<w:document>${body}</w:document>`,
    'word/_rels/document.xml.rels': relationships(Object.fromEntries(each(0))),
    ...Object.fromEntries(each(1).map(([name, content]) => [`word/${name}`, content])),
  });
};
const odsWith = (rows, members = {}) =>
  packageOf({
    'content.xml': `<d><body><spreadsheet><table name="S">${rows}</table></spreadsheet></body></d>`,
    ...members,
  });

describe('one document saved by LibreOffice', () => {
  test.each(['docx', 'docm', 'doc', 'odt', 'rtf'])('gives the same letter as %s', async (kind) => {
    const [first, second, ...more] = await saved(`letter.${kind}`);

    expect(first).toBe(
      'Letterhead\nDear Ms Müller, “Łódź” costs €5. Счёт 請求書\nSee our terms today\nCopper\t12\nBrass\t7',
    );
    // Each format keeps a text box in another place.
    expect(second.split(/\s*\n\s*/).sort()).toEqual([
      'Boxed remark',
      'Check this',
      'Payable monthly',
      'Registered office',
      'Second page',
    ]);
    expect(more).toEqual([]);
  });

  test.each(['xlsx', 'xltx', 'xls', 'ods'])('gives the same cells as %s', async (kind) => {
    expect(await saved(`ledger.${kind}`)).toEqual([
      'Orders\nMüller\tŁódź\t7\t7\n2024-03-01\t12.5%\t1,234.50 €\t4006381333931\n49\tINV-7\t#DIV/0!',
      'Totals\n請求書\nCheck this',
    ]);
  });

  test.each(['pptx', 'odp'])('gives the same slides as %s', async (kind) => {
    expect(await saved(`talk.${kind}`)).toEqual([
      'Harbour plan\nŁódź\n請求書\nSpeak slowly',
      '',
      'Copper\t12',
    ]);
  });

  test.each(['letter.docx', 'letter.doc', 'letter.rtf', 'ledger.xls', 'talk.odp'])(
    'is corrupt when %s is cut in half',
    async (name) => {
      const file = savedFile(name);

      expect(await textsOf(SAVED_TYPES[name], file.subarray(0, file.length / 2))).toBe('corrupt');
    },
  );

  test('is refused past the limit of pages', async () => {
    expect(await saved('talk.pptx', { OCR_MAX_PAGES: '2' })).toBe('too_many_pages');
  });
});

describe('a DOCX', () => {
  test('gives each thing that its reader sees once', async () => {
    const body = `
      <w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Caf</w:t></w:r>
        <w:sdt><w:sdtPr><w:text/></w:sdtPr><w:r><w:t>é &amp; co</w:t></w:r></w:sdt>
        <w:r><w:tab/><w:instrText>PAGE</w:instrText><w:t>9</w:t><w:br/><w:t>next</w:t></w:r>
        <w:del><w:r><w:t>gone</w:t></w:r></w:del></w:p>
      <mc:Choice>${paragraph('box')}</mc:Choice><mc:Fallback>${paragraph('box')}</mc:Fallback>
      <w:p><w:r><w:br w:type="page"/></w:r></w:p>
      <w:p><w:pPr><w:pageBreakBefore/></w:pPr><w:r><w:t>second</w:t></w:r></w:p>`;
    const docx = wordFile(body, {
      'footer.xml': ['footer', paragraph('foot')],
      'first.xml': ['header', paragraph('head')],
      'other.xml': ['header', paragraph('head')],
    });

    expect(await textsOf(DOCX, docx)).toEqual(['head\nCafé & co\t9\nnext\nbox', 'second\nfoot']);
  });

  test('gives its imported parts, diagrams, charts and objects, each in its place', async () => {
    const chart = '<c><strCache><v>Spring</v></strCache><numCache><v>0.30001</v></numCache></c>';
    const parts = {
      'a.html': ['aFChunk', '<p>page</p>'],
      'b.rtf': ['aFChunk', '{\\rtf1 rich}'],
      'c.docx': ['aFChunk', docxWith({ text: 'nested' })],
      'd.mht': ['aFChunk', 'MIME-Version: 1.0\r\nContent-Type: text/html\r\n\r\n<p>archive</p>'],
      'e.txt': ['aFChunk', 'a <b> c'],
      'f.xml': ['diagramData', '<dgm:t><a:p><a:t>step</a:t></a:p></dgm:t>'],
      'g.xml': ['chart', chart],
      'h.pptx': ['package', savedFile('talk.pptx')],
      'i.bin': ['oleObject', compoundFileWith({ Unknown: Buffer.of(1) })],
    };
    const body = Object.keys(parts).map((name) => `<x r:id="${name}"/>`);

    expect(await textsOf(DOCX, wordFile(body.join('') + paragraph('end'), parts))).toEqual([
      'page\nrich\nnested\narchive\na <b> c\nstep\nSpring\n' +
        'Harbour plan\nŁódź\n請求書\nSpeak slowly\nCopper\t12\nend',
    ]);
  });

  test('gives the text in its pictures, and passes over a damaged one', async () => {
    const lines = ['Invoice 4821 is due', 'on the first of March'];
    const { data, width, height } = await sampleScan({ size: [170, 50], lines }, BUILT);
    const png = await sharp(data, { raw: { width, height, channels: 1 } })
      .png()
      .toBuffer();
    const body = `${paragraph('Scan:')}<a:blip r:embed="bad.png"/><a:blip r:embed="good.png"/>`;
    const parts = { 'bad.png': ['image', png.subarray(0, 10)], 'good.png': ['image', png] };

    expect(await textsOf(DOCX, wordFile(body, parts))).toEqual([`Scan:\n${lines.join('\n')}`]);
  });
});

test('an XLSX gives inline and rich strings, built-in formats and dates from 1904', async () => {
  const cells = `<c t="inlineStr"><is><r><t>in</t></r><r><t>line</t></r></is></c><c t="s"><v>0</v></c>
    <c s="1"><v>1</v></c><c s="2"><f>1/4</f><v>0.25</v></c><c><v>0.30000000000000004</v></c>
    <c t="b"><v>1</v></c><c s="1"/><c t="d"><v>2024-03-01T00:00:00</v></c>`;
  const xlsx = packageOf({
    'xl/workbook.xml': '<w><workbookPr date1904="1"/><sheet name="S" r:id="/xl/S.xml"/></w>',
    'xl/_rels/workbook.xml.rels': relationships({
      '/xl/S.xml': 'worksheet',
      'styles.xml': 'styles',
      'strings.xml': 'sharedStrings',
    }),
    'xl/S.xml': `<row>${cells}</row>`,
    'xl/styles.xml': '<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs>',
    'xl/strings.xml': '<si><t>東京_x0021_</t><rPh><t>トウキョウ</t></rPh></si>',
  });

  expect(await textsOf(XLSX, xlsx)).toEqual([
    'S\ninline\t東京!\t1904-01-02\t25%\t0.3\tTRUE\t2024-03-01',
  ]);
});

const record = (type, hex = '') =>
  Buffer.concat([
    Buffer.from(Uint16Array.of(type, hex.length / 2).buffer),
    Buffer.from(hex, 'hex'),
  ]);
const BEGIN = record(0x809, '0006');

test('an XLS string that changes its width between two records is whole', async () => {
  const workbook = Buffer.concat([
    BEGIN,
    record(0x85, '000000000000010053'),
    record(0xfc, '01000000010000000300006162'),
    record(0x3c, '014101'),
    record(0x0a),
  ]);
  workbook.writeUInt32LE(workbook.length, 10);
  const sheet = [BEGIN, record(0xfd, '00'.repeat(10)), record(0x0a)];

  expect(
    await textsOf(XLS, compoundFileWith({ Workbook: Buffer.concat([workbook, ...sheet]) })),
  ).toEqual(['S\nabŁ']);
});

test("RTF is decoded by each font's code page, and by Unicode where it has that", async () => {
  const rtf = String.raw`{\rtf1\ansicpg1250{\fonttbl{\f1\fcharset128 A;}{\f2\fcharset204 B;}}
\'a3 {\f1\'90\'bf} {\f2\'d1} \uc2\u-10179??\u-8704?? \{{\*\unknown no}{\pict\bin1 }}\}}`;

  expect(await textsOf(RTF, Buffer.from(rtf))).toEqual(['Ł 請 С 😀 {}']);
});

test.each([
  ['DOCX', 'application/x-cfb', compoundFileWith({ EncryptedPackage: Buffer.of(1) })],
  ['DOC', DOC, compoundFileWith({ WordDocument: Buffer.from('eca5c1000000000000000001', 'hex') })],
  ['XLS', XLS, compoundFileWith({ Workbook: Buffer.concat([BEGIN, record(0x2f)]) })],
  ['ODS', ODS, odsWith('', { 'META-INF/manifest.xml': '<manifest:encryption-data/>' })],
])('a %s with a password is refused as encrypted', async (_, type, file) => {
  expect(await textsOf(type, file)).toBe('encrypted');
});

describe('a small file that stands for a huge one', () => {
  const repeated = (rows, columns, content) =>
    `<table-row number-rows-repeated="${rows}">` +
    `<table-cell number-columns-repeated="${columns}">${content}</table-cell></table-row>`;

  test('is read when its repeated cells are empty', async () => {
    const rows = repeated(2, 2, '<p>x</p>') + repeated(1e12, 1e12, '<p/>');

    expect(await textsOf(ODS, odsWith(rows))).toEqual(['S\nx\tx\nx\tx']);
  });

  test('is refused when they hold text', async () => {
    expect(await textsOf(ODS, odsWith(repeated(1e6, 16_384, '<p>x</p>')))).toBe('text_too_large');
  });

  test.each([
    [2_000_000_000, 'too_large'],
    [10, 'corrupt'],
  ])('is refused when a part says that it unpacks to %i bytes', async (size, reason) => {
    const docx = packageOf({ 'word/document.xml': paragraph('x'.repeat(1000)) });
    docx.writeUInt32LE(size, docx.indexOf('PK\x01\x02') + 24);

    expect(await textsOf(DOCX, docx)).toBe(reason);
  });

  test('is refused when it nests documents without end', async () => {
    let docx = docxWith();
    for (let level = 0; level < 5; level++) {
      docx = wordFile('<w:altChunk r:id="a.docx"/>', { 'a.docx': ['aFChunk', docx] });
    }

    expect(await textsOf(DOCX, docx)).toBe('too_large');
  });
});
