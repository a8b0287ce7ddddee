import { docxWith, pdfWith } from '../test-files';
import { deflated } from '../test-files/pdf';
import { Scratch } from '../test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const holding = (...objects) => pdfWith({ objects });
const plain = pdfWith().toString('latin1');
const LAUNCH = '<</S/Launch/F(calc.exe)>>';
const objectStream = (content, type = '/Type/ObjStm') =>
  deflated(`20 0 ${content}`, `${type}/N 1/First 5`);

it.each([
  ['only a page', plain],
  ['padding around it', `\r\n${plain}\0\0\0`],
  ['a link', holding('<</Subtype/Link/A<</S/URI/URI(https://example.com/\\(a\\))>>>>')],
  ['a first page to open at', pdfWith({ catalog: '/OpenAction<</S/GoTo/D[3 0 R/Fit]>>' })],
  ['a signature', holding('<</FT/Sig/V<</Type/Sig/ByteRange[0 1 2 3]/Contents<3082>>>>>')],
  [
    'a box that is ticked for JavaScript',
    holding('<</FT/Btn/V/JavaScript/AP<</N<</JavaScript 4 0 R>>>>>>'),
  ],
  [
    'empty lists of scripts and files',
    pdfWith({ catalog: '/Names<</JavaScript<</Names[]>>/EmbeddedFiles<<>>>>' }),
  ],
  ['a glyph named JS', holding('<</Subtype/Type3/CharProcs<</JS 4 0 R/EF 4 0 R>>>>')],
  ["spaces in a font's name", holding('<</BaseFont/Times New Roman/Subtype/TrueType>>')],
  ['a title that speaks of PDF', holding('<</Title(On /JS and 1 0 obj)>>')],
  ['an object stream', holding(objectStream('<</Title(a)>>'))],
  ['encryption that needs no password', pdfWith({ password: '', objects: [objectStream('<<>>')] })],
])('a PDF with %s is inert', async (_, file) => {
  expect(await scratch.examine(file)).toBe('inert');
});

it.each([
  ['a script', pdfWith({ script: 'app.alert(1)' })],
  ['an attachment', pdfWith({ attachment: Buffer.from('a') })],
  ['an XFA form', pdfWith({ catalog: '/AcroForm<</XFA 4 0 R>>' })],
  ...['Launch', 'SubmitForm', 'ImportData', 'GoToR', 'GoToE'].map((kind) => [
    `a ${kind} action`,
    holding(`<</S/${kind}>>`),
  ]),
  ['a script address', holding('<</S/URI/URI 6 0 R>>', '(\\152avascript:a)')],
  [
    'an address that opens by itself',
    pdfWith({
      catalog: '/OpenAction 5 0 R',
      objects: ['<</S/GoTo/Next[5 0 R<</S/URI/URI(https://example.com)>>]>>'],
    }),
  ],
  ['a stream from another file', holding({ entries: '/F(a.bin)', data: Buffer.of() })],
  ['an escaped name', holding('<</#53/L#61unch>>')],
  ["an action's kind in another object", holding('<</S 6 0 R>>', '/Launch')],
  ['a key given twice', holding('<</S/Launch/S/GoTo>>')],
  ['keys out of step', holding('<</A/B stray/C/S/Launch>>')],
  ['an action in an object stream', holding(objectStream(LAUNCH))],
  ['an action in an object stream with no type', holding(objectStream(LAUNCH, ''))],
  [
    'an action in an encrypted object stream',
    pdfWith({ password: '', objects: [objectStream(LAUNCH)] }),
  ],
  [
    'an action that an update replaced',
    `${holding(LAUNCH).toString('latin1')}5 0 obj null endobj\n%%EOF`,
  ],
  [
    "an action inside another object's stream",
    holding({ entries: '', data: Buffer.from(`9 0 obj${LAUNCH}`) }),
  ],
  ['an action inside a comment', `${plain}% 9 0 obj ${LAUNCH}\n%%EOF`],
])('a PDF with %s is active', async (_, file) => {
  expect(await scratch.examine(file)).toBe('active');
});

it.each([
  ['no end', plain.slice(0, -20)],
  ['bytes after its end', `${plain}payload`],
  ['bytes on the line of its end', `${plain.trimEnd()}payload`],
  ['bytes between its objects', plain.replace('endobj', 'endobj payload')],
  ['a password', pdfWith({ password: 'secret' })],
  ['an object that does not parse', holding('<</A[>>')],
  ['an object whose number a comment hides', `${plain}% 8 0 %9 9\nobj <</A 1>>\n%%EOF`],
  [
    'an object stream under an unknown filter',
    holding({ entries: '/N 1/First 5/Filter/Other', data: Buffer.from('a') }),
  ],
  ['more in an object stream than it lists', holding(objectStream(`<<>> ${LAUNCH}`))],
  ['an archive in a stream', holding(deflated(docxWith()))],
])('a PDF with %s is not cleared', async (_, file) => {
  expect(await scratch.examine(file)).toBe('unknown');
});

it('objects that all overlap are refused, and not each parsed to the end', async () => {
  await expect(scratch.examine(`%PDF-1.4\n${'1 0 obj('.repeat(20_000)}`)).rejects.toMatchObject({
    reason: 'limits_exceeded',
  });
});
