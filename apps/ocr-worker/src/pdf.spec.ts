import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Extractor } from '@mailroom/extraction';
import { samplePdf, sampleScan } from '@mailroom/extraction/samples';
import { pdfWith } from '@mailroom/inspection/test-documents';
import { Settings } from '@mailroom/runtime';

const BUILT = join(__dirname, '../../../dist/apps/ocr-worker/sandbox');
const size = [400, 200] as const;

async function extract(bytes, settings = {}, folder = BUILT) {
  const open = async () => Readable.from([bytes]);
  const extraction = await new Extractor(new Settings(settings), folder).extract(
    { contentType: 'application/pdf', size: bytes.length, open },
    new AbortController().signal,
  );
  return extraction.status === 'refused' ? extraction.reason : extraction.pages;
}

/** One file for all the cases, a page for each, since a sandbox costs more than a page. */
function eachPage(build, cases, extras = {}) {
  let pages;
  beforeAll(async () => {
    const built = cases.map(([, page]) => ({ size, ...build(page) }));
    pages = await extract(samplePdf(built, extras));
  }, 120_000);
  test.each(cases.map(([name, , text, source = 'embedded'], at) => [name, at, text, source]))(
    '%s',
    (_, at, text, source) => expect(pages[at]).toEqual({ number: at + 1, text, source }),
  );
}

const text = (operators, font = 'Font') => `BT /${font} 12 Tf 14 TL 20 150 Td ${operators} ET`;
const at = (x, y, words) => `BT /Font 12 Tf ${x} ${y} Td (${words}) Tj ET `;
const apart = (word, thousandths) => [...word].map((each) => `(${each})`).join(` -${thousandths} `);
const hex = (string) => Buffer.from(string, 'utf16le').swap16().toString('hex');
const toUnicode = (entries) => [
  '',
  `/CIDInit /ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange <00> <FF>
   endcodespacerange ${entries} endcmap end end`,
];
const mapping = (map) => {
  const pairs = Object.entries(map).map(([code, to]) => `<${hex(code).slice(2)}> <${hex(to)}>`);
  return toUnicode(`${pairs.length} beginbfchar ${pairs.join(' ')} endbfchar`);
};
const helvetica = (entries) => `<</Type/Font/Subtype/Type1/BaseFont/Helvetica${entries}>>`;
const cidFont = (encoding, ordering) =>
  `<</Type/Font/Subtype/Type0/BaseFont/Absent/Encoding/${encoding}/DescendantFonts[<</Type/Font
   /Subtype/CIDFontType0/BaseFont/Absent/CIDSystemInfo<</Registry(Adobe)/Ordering(${ordering})/Supplement 2>>
   /FontDescriptor<</FontName/Absent/Flags 6/FontBBox[0 -200 1000 900]/Ascent 880/Descent -120>>>>]>>`;

describe('a text layer gives the words that a reader sees', () => {
  const fonts = `/Mapped ${helvetica('/ToUnicode 3 0 R')}
    /TeX ${helvetica('/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/fi/fl/dotlessi/caron]>>')}
    /Japanese ${cidFont('UniJIS-UCS2-H', 'Japan1')} /Vertical ${cidFont('UniJIS-UCS2-V', 'Japan1')}
    /Chinese ${cidFont('GBK-EUC-H', 'GB1')} /Korean ${cidFont('KSCms-UHC-H', 'Korea1')}`;
  const map = {
    a: 'ש',
    b: 'ל',
    c: 'ו',
    d: 'ם',
    e: 'ע',
    g: 'س',
    h: 'لا',
    k: 'م',
    n: '\ufefc',
    o: '\ufeb3',
  };
  const turned = (matrix) =>
    `q ${matrix} cm BT /Font 12 Tf 14 TL (Up) Tj (side ) Tj (down) Tj (again)' ET Q`;
  const paragraph = (x) =>
    text(`${x} 0 Td (All of) Tj (these) ' (lines) ' (are) ' (drawn) ' (twice) '`);

  eachPage(
    (page) => ({ fonts, ...(typeof page === 'string' ? { content: page } : page) }),
    [
      [
        'columns drawn right to left',
        at(200, 150, 'Premium') + at(20, 148, 'Quay'),
        'Quay Premium',
      ],
      ['cells that nearly touch', at(20, 150, 'Qty') + at(40.5, 150, 'Price'), 'Qty Price'],
      [
        'a cell that spills over the next',
        at(20, 150, 'Harbourside') + at(60, 150, 'Leeds'),
        'Harbourside Leeds',
      ],
      ['cells of one digit', text(`[${apart('1234', 600)}] TJ`), '1 2 3 4'],
      ['cells set apart by character spacing', text('40 Tc (123) Tj 0 Tc'), '1 2 3'],
      [
        'words with no space drawn',
        text('[(one) -250 (t) 20 (wo) -250 (a) -250 (b) -250 (c) -250 (end)] TJ'),
        'one two a b c end',
      ],
      ['character spacing', text('5 Tc (NOTICE OF 2024) Tj 0 Tc'), 'NOTICE OF 2024'],
      [
        'letters placed one by one',
        text(`[${apart('FINAL', 300)} -800 ${apart('NOTICE', 300)}] TJ`),
        'FINAL NOTICE',
      ],
      [
        'a spaced word among plain ones',
        text(`[(this) -300 (here) -300 (is) -500 ${apart('very', 200)} -500 (important)] TJ`),
        'this here is very important',
      ],
      [
        'a word broken at the end of a line',
        text("(a reim-) Tj (bursement, REIM-) ' (BURSED) '"),
        'a reimbursement, REIMBURSED',
      ],
      [
        'a hyphen that belongs to its word',
        text("(INV-) Tj (2024 Baden-) ' (Baden e-mail, e-) ' (mail) '"),
        'INV-2024 Baden-Baden e-mail, e-mail',
      ],
      [
        'a hyphen that joins nothing',
        text("(12.50-) Tj (13.00 Ein-) ' (und Ausgang -) ' (end) '"),
        '12.50-\n13.00 Ein-\nund Ausgang -\nend',
      ],
      [
        'bold by drawing twice',
        at(20, 150, 'Full bill') + at(20.4, 150.3, 'Full bill'),
        'Full bill',
      ],
      ['bold letter by letter', text('[(a) 530 (a) (l) 200 (l) (l) 200 (l)] TJ'), 'all'],
      [
        'a shadow under a paragraph',
        paragraph(0) + ' ' + paragraph(1),
        'All of\nthese\nlines\nare\ndrawn\ntwice',
      ],
      [
        "TeX's accents",
        text(
          '[(M) -111 (\xa8) 444 (uller na) 28 (\xa8) 305 (\\003ve gar) (c) 416 (\xb8) -83 (on ) (\\004) 333 (ri)] TJ',
          'TeX',
        ),
        'Müller naïve garçon ři',
      ],
      [
        'an accent drawn after its line',
        at(20, 150, 'elan vital') + at(21.3, 150, '\xb4'),
        'élan vital',
      ],
      ['an accent that stands alone', text('(x^2 `a`) Tj'), 'x^2 `a`'],
      [
        'letters drawn later, into their gaps',
        text('[(Vi ) -278 (t Nam)] TJ') + ' ' + at(30.67, 150, '\xea'),
        'Viêt Nam',
      ],
      ['ligatures', text('(of\\001ce \\002oor) Tj', 'TeX'), 'office floor'],
      ["Adobe's Japanese map", text(`<${hex('請求書')}> Tj`, 'Japanese'), '請求書'],
      ["Adobe's Chinese map", text('<b7a2c6b1> Tj', 'Chinese'), '发票'],
      ["Adobe's Korean map", text('<c7d1b1db> Tj', 'Korean'), '한글'],
      ['vertical writing', text(`<${hex('請求書です')}> Tj`, 'Vertical'), '請求書です'],
      ['text on its side', turned('0 1 -1 0 100 50'), 'Upside down\nagain'],
      ['text upside down', turned('-1 0 0 -1 200 50'), 'Upside down\nagain'],
      ['text at a slant', turned('0.8 0.6 -0.6 0.8 100 50'), 'Upside down\nagain'],
      [
        'a turned page',
        { content: turned('1 0 0 1 50 50'), entries: '/Rotate 180' },
        'Upside down\nagain',
      ],
      [
        'Hebrew, around a number and Latin',
        text('(dcba AB CD dbce 120 dcba) Tj', 'Mapped'),
        'שלום 120 עולם AB CD שלום',
      ],
      [
        'Hebrew with no space drawn',
        text('(dbce) Tj 40 2 Td (dcba) Tj 40 0 Td (dbce) Tj', 'Mapped'),
        'עולם שלום עולם',
      ],
      ['Hebrew within Latin', text('(THE dbce dcba WORDS) Tj', 'Mapped'), 'THE שלום עולם WORDS'],
      ['Arabic ligatures and joined shapes', text('(\\(kno\\) khg) Tj', 'Mapped'), 'سلام (سلام)'],
      [
        'an invisible layer over the same words',
        at(20, 150, 'Read once') + `q 3 Tr ${at(21, 149, 'Read 0nce')} Q`,
        'Read once',
      ],
      ['a blank page', '', ''],
    ],
    { objects: [mapping(map)] },
  );
});

describe('form fields and annotations are text', () => {
  const annotated = (...annotations) => ({
    content: at(20, 150, 'Name:') + at(200, 150, 'Town:') + at(20, 100, 'End'),
    entries: `/Annots[${annotations.map((each) => (each.endsWith(' R') ? each : `<<${each}>>`)).join(' ')}]`,
  });
  const field = (entries) => `/Subtype/Widget/Rect[60 145 190 165]/T(field)${entries}`;
  const note = (entries) => `/Rect[60 20 190 50]${entries}`;
  const BARE = 'Name: Town:\nEnd';

  eachPage(
    (annotations) => annotated(...annotations),
    [
      ['a value stands beside its label', ['3 0 R'], 'Name: Łucja 山田 Town:\nEnd'],
      ["a value that is its parent's", ['5 0 R'], 'Name: Inherited Town:\nEnd'],
      ['a choice gives its label', ['6 0 R'], 'Name: Portugal Town:\nEnd'],
      [
        'a password, a tick and what is hidden give nothing',
        ['7 0 R', '8 0 R', note('/Subtype/Text/F 2/Contents(hidden)')],
        BARE,
      ],
      [
        'comments come last',
        [
          note('/Subtype/Text/Contents(Ask Ines)'),
          note('/Subtype/FreeText/Contents(Paid)'),
          note('/Subtype/Popup/Contents(Ask Ines)'),
        ],
        `${BARE}\nAsk Ines\nPaid`,
      ],
      [
        'a stamp gives the words that it shows',
        [note('/Subtype/Stamp/AP<</N 9 0 R>>'), note('/Subtype/FreeText/Contents(Paid)')],
        `${BARE}\nApproved\nPaid`,
      ],
    ],
    {
      catalog: '/AcroForm<</Fields[3 0 R 4 0 R 6 0 R 7 0 R 8 0 R]/NeedAppearances true>>',
      objects: [
        `<<${field(`/FT/Tx/V<feff${hex('Łucja 山田')}>`)}>>`,
        '<</FT/Tx/T(parent)/V(Inherited)/Kids[5 0 R]>>',
        '<</Subtype/Widget/Rect[60 145 190 165]/Parent 4 0 R>>',
        `<<${field('/T(choice)/FT/Ch/Ff 131072/Opt[[(ES)(Spain)][(PT)(Portugal)]]/V(PT)')}>>`,
        `<<${field('/T(secret)/FT/Tx/Ff 8192/V(hunter2)')}>>`,
        `<<${field('/T(tick)/FT/Btn/V/Yes')}>>`,
        [
          `/Subtype/Form/BBox[0 0 130 30]/Resources<</Font<</Font ${helvetica('')}>>>>`,
          at(5, 10, 'Approved'),
        ],
      ],
    },
  );
});

describe('OCR adds what the layer lacks, and replaces only what it garbles', () => {
  const lines = ['Invoice 4821 is due', 'on the first of March'];
  const SCANNED = lines.join('\n');
  const SENTENCE = 'Your policy covers the shipment of copper fittings.';
  const prose = Array(5).fill(SENTENCE);
  const CODES = 'XKQZW VJBQX ZKJVW ZQXBK WXZVQ';
  const scanBox = [20, 20, 170, 50];
  const fonts = `/Shifted ${helvetica('/ToUnicode 3 0 R')} /Private ${helvetica('/ToUnicode 4 0 R')}
    /Russian ${helvetica('/ToUnicode 5 0 R')} /Ideographs ${helvetica('/ToUnicode 6 0 R')}
    /Holed ${helvetica('/ToUnicode 7 0 R/Encoding<</Differences[64/fi]>>')}`;
  const shifted = (first) => toUnicode(`1 beginbfrange <20> <7D> <${first}> endbfrange`);
  const invisible = (words, font?) => `q 3 Tr ${text(`0 -99 Td (${words}) Tj`, font)} Q`;
  /** One path, with a rectangle for each dark stretch of each row. */
  const outlined = ({ width, height, data }) => {
    const dark = data.reduce((bits, pixel) => bits + Number(pixel < 128), '');
    const stretches = [...dark.matchAll(/1+/g)].map(
      ({ 0: { length }, index }) =>
        `${index % width} ${height - Math.floor(index / width)} ${length} 1 re`,
    );
    return `0.24 0 0 0.24 20 20 cm ${stretches.join(' ')} f`;
  };
  let scan, other, noise;
  beforeAll(async () => {
    scan = await sampleScan({ size: [170, 50], lines }, BUILT);
    other = await sampleScan({ size: [170, 50], lines: ['Received with thanks'] }, BUILT);
    noise = { ...scan, data: scan.data.map((_, pixel) => (pixel * pixel * 2654435761) >>> 24) };
  });

  eachPage(
    (page) => ({ fonts, ...page() }),
    [
      ['a scan', () => ({ size: [170, 50], scan }), SCANNED, 'ocr'],
      [
        'a scan with a stamp',
        () => ({ scan, scanBox, lines: ['Page 7'] }),
        `Page 7\n${SCANNED}`,
        'ocr',
      ],
      [
        'a picture below much text',
        () => ({ scan, scanBox, lines: prose }),
        `${prose.join('\n')}\n${SCANNED}`,
      ],
      [
        'a picture on a turned page',
        () => ({ scan, scanBox: [30, 20, 170, 50], lines: prose, entries: '/Rotate 90' }),
        `${prose.join('\n')}\n${SCANNED}`,
      ],
      [
        'the same picture again',
        () => ({ scan, scanBox, lines: ['Page 8'] }),
        `Page 8\n${SCANNED}`,
        'ocr',
      ],
      [
        'another picture in the same place',
        () => ({ scan: other, scanBox, lines: ['Page 9'] }),
        'Page 9\nReceived with thanks',
        'ocr',
      ],
      [
        'letters drawn as outlines',
        () => ({ lines: ['Page 7'], content: outlined(other) }),
        'Page 7\nReceived with thanks',
        'ocr',
      ],
      ['a picture of noise', () => ({ scan: noise, scanBox, lines: ['Figure 1'] }), 'Figure 1'],
      [
        'a scan whose invisible layer has one line',
        () => ({ scan, scanBox, content: invisible(lines[0]) }),
        SCANNED,
        'ocr',
      ],
      [
        'a scan with a whole invisible layer',
        () => ({ scan, content: `3 Tr ${text(prose.map((line) => `(${line})'`).join(' '))}` }),
        prose.join('\n'),
      ],
      [
        'a scan with a garbled invisible layer',
        () => ({ scan, scanBox, content: invisible(lines.join(' '), 'Shifted') }),
        SCANNED,
        'ocr',
      ],
      ['a shifted map', () => ({ content: text(`(${SENTENCE}) Tj`, 'Shifted') }), SENTENCE, 'ocr'],
      [
        'a map to private characters',
        () => ({ content: text(`(${SENTENCE}) Tj`, 'Private') }),
        SENTENCE,
        'ocr',
      ],
      [
        'a map to ideographs',
        () => ({ content: text(`(${SENTENCE}) Tj`, 'Ideographs') }),
        SENTENCE,
        'ocr',
      ],
      [
        'one garbled font among good ones',
        () => ({ lines: prose, content: text(`0 -100 Td (${SENTENCE}) Tj`, 'Shifted') }),
        [...prose, SENTENCE].join('\n'),
      ],
      [
        'a ligature that has no map',
        () => ({ content: text('(The of@ce has @nished the @le.) Tj', 'Holed') }),
        'The office has finished the file.',
      ],
      ['a good layer in no language', () => ({ lines: [CODES] }), CODES],
      [
        'a good layer in a script that OCR does not know',
        () => ({ content: text('(abc) Tj', 'Russian') }),
        'мир',
      ],
    ],
    {
      objects: [
        shifted('0021'),
        shifted('e020'),
        mapping({ a: 'м', b: 'и', c: 'р' }),
        shifted('4e20'),
        mapping({ '@': '\ue000' }),
      ],
    },
  );
});

test("a file opens without its owner's password, and after stray bytes", async () => {
  const pages = [{ number: 1, text: 'Quarterly report', source: 'embedded' }];

  expect(await extract(pdfWith({ password: '' }))).toEqual(pages);
  expect(await extract(Buffer.concat([Buffer.from('\ufeff\r\njunk\n'), pdfWith()]))).toEqual(pages);
  expect(await extract(pdfWith({ password: 'secret' }))).toBe('encrypted');
});

test('a text layer with an icon and a table is read without OCR', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'mailroom-pdf-'));
  for (const file of ['main.cjs', 'pdfium.wasm'])
    copyFileSync(join(BUILT, file), join(folder, file));
  writeFileSync(join(folder, 'latin.traineddata'), '');
  const icon = { scan: { width: 1, height: 1, data: Buffer.of(0) }, scanBox: [0, 0, 30, 30] };
  const content = '20 20 50 14 re S '.repeat(100);
  const lines = [
    'INV-2024/001 DE89 3704 0044 VAT 19% GmbH',
    'Kwota do zaplaty: PLN 120,50 PDF XML',
  ];

  const pages = await extract(samplePdf([{ size, lines, content, ...icon }]), {}, folder);
  rmSync(folder, { recursive: true });

  expect(pages).toEqual([{ number: 1, text: lines.join('\n'), source: 'embedded' }]);
});

test('half of a file is corrupt', async () => {
  const pdf = samplePdf([{ size, lines: ['one'] }]);

  expect(await extract(pdf.subarray(0, pdf.length / 2))).toBe('corrupt');
});

test('5,000 pages are read, unless the limit is lower', async () => {
  const texts = Array.from({ length: 5000 }, (_, at) => `Statement ${at + 1}`);
  const pdf = samplePdf(texts.map((line) => ({ size, lines: [line] })));

  expect((await extract(pdf)).map((page) => page.text)).toEqual(texts);
  expect(await extract(pdf, { OCR_MAX_PAGES: '4999' })).toBe('too_many_pages');
});
