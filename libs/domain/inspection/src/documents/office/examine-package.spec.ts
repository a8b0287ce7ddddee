import { docxWith } from '../test-files';
import { contentTypes, packageOf, relationship } from '../test-files/office';
import { PICTURES } from '../test-files/pictures';
import { Scratch } from '../test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const holding = (name, content) => docxWith({ members: { [name]: content } });
const related = (...link) => holding('word/_rels/document.xml.rels', relationship(...link));
const mark = (kind) => `<w:r><w:fldChar w:fldCharType="${kind}"/></w:r>`;
const instruction = (text) => `<w:r><w:instrText>${text}</w:instrText></w:r>`;
const field = (...runs) => `${mark('begin')}${runs.join('')}${mark('separate')}${mark('end')}`;
const withField = (...runs) => docxWith({ runs: field(...runs) });
const workbook = (formula, members = {}) =>
  packageOf({
    '[Content_Types].xml': contentTypes(
      'xl/workbook.xml',
      'application/vnd.ms-excel.sheet.macroEnabled.main+xml',
    ),
    'xl/worksheets/sheet1.xml': `<worksheet><c><f>${formula}</f></c></worksheet>`,
    ...members,
  });
const odt = (content, members = {}) =>
  packageOf({
    mimetype: 'application/vnd.oasis.opendocument.text',
    'content.xml': `<office:document-content><office:scripts/>${content}</office:document-content>`,
    'Configurations2/accelerator/current.xml': '',
    ...members,
  });
const wmf = (record) => Buffer.from(`01000900${'00'.repeat(14)}${record}030000000000`, 'hex');

it.each([
  ['a DOCX', docxWith()],
  ['a picture', holding('word/media/image1.png', PICTURES.png)],
  ['clip art', holding('word/media/image1.wmf', wmf('0400000003010800'))],
  ['an icon', holding('word/media/image2.svg', '<svg><path/></svg>')],
  ['a hyperlink', related('hyperlink', 'https://example.com', 'External')],
  [
    "a template on the author's disk",
    related('attachedTemplate', 'file:///C:\\Users\\a\\Letter.dotx', 'External'),
  ],
  ['a page number', withField(instruction(' PAGE '))],
  ['a field inside a condition', withField(instruction('IF '), field(instruction('PAGE')))],
  ["a chart's workbook", holding('word/embeddings/Sheet1.xlsx', workbook('SUM(A1:A2)'))],
  ['a formula with a bar in its text', workbook('A1&amp;"|"&amp;\'a|b\'!A1')],
  ['an ODT with a link', odt('<text:a xlink:href="https://example.com"/>')],
  [
    'an ODT with a picture',
    odt('<draw:image xlink:href="Pictures/1.png"/>', { 'Pictures/1.png': PICTURES.png }),
  ],
])('%s is inert', async (_, file) => {
  expect(await scratch.examine(file)).toBe('inert');
});

it.each([
  ['a macro', docxWith({ macro: true })],
  ['a macro under another name', related('vbaProject', 'notes.xml')],
  ['a macro sheet', workbook('1', { 'xl/macrosheets/sheet1.xml': '<a/>' })],
  ['an OLE object', docxWith({ runs: '<o:OLEObject/>' })],
  ['an ActiveX control', related('control', 'a.xml')],
  ['a remote template', related('attachedTemplate', 'https://example.com/a.dotm', 'External')],
  ['a template on a share', related('attachedTemplate', 'file:///\\\\host\\a.dotm', 'External')],
  ['a remote frame, with its mode escaped', related('frame', 'a.html', '&#69;xternal')],
  ['a hyperlink that runs a program', related('hyperlink', 'ms-msdt:/id', 'External')],
  ['a DDE field in pieces', withField(instruction(' dd'), instruction('eAuto cmd'))],
  ['a simple DDE field', docxWith({ runs: '<w:fldSimple w:instr="DDE cmd"/>' })],
  ['a DDE formula', workbook("cmd|'/c calc'!A0")],
  [
    "a macro in a chart's workbook",
    holding('word/embeddings/a.xlsx', workbook('1', { 'xl/vbaProject.bin': '' })),
  ],
  ['a program named as a picture', holding('word/media/image1.png', 'MZ....PE\0\0')],
  ['an icon with a script', holding('word/media/image2.svg', '<svg><script/></svg>')],
  ['clip art with code', holding('word/media/image1.wmf', wmf('0400000026060900'))],
  [
    'an ODT with Basic',
    odt('', { 'Basic/Standard/A.xml': '<script:module>Sub A</script:module>' }),
  ],
  ['an ODT with Python', odt('', { 'Scripts/python/a.py': 'pass' })],
  ['an ODT that calls a macro', odt('<script:event-listener xlink:href="vnd.sun.star.script:a"/>')],
  ['an ODT with a remote section', odt('<text:section-source xlink:href="https://example.com"/>')],
])('%s is active', async (_, file) => {
  expect(await scratch.examine(file)).toBe('active');
});

function withStatedSize(file, size) {
  const copy = Buffer.from(file);
  copy.writeUInt32LE(size, copy.lastIndexOf('PK\x01\x02') + 24);
  return copy;
}
function withLastMemberUnlisted(file) {
  const end = Buffer.from(file.subarray(-22));
  for (const at of [8, 10]) end.writeUInt16LE(end.readUInt16LE(at) - 1, at);
  return Buffer.concat([file.subarray(0, file.lastIndexOf('PK\x01\x02')), end]);
}

it.each([
  ['a member of no known sort', holding('word/run.bat', 'del *')],
  ['an archive inside', holding('word/a.xlsx', packageOf({ 'a.txt': 'a' }))],
  ['a member that the directory leaves out', withLastMemberUnlisted(holding('a.bat', 'del *'))],
  ['two members of one name', holding('WORD/document.xml', '<a/>')],
  ['bytes after the end', Buffer.concat([docxWith(), Buffer.from('payload')])],
  ['a member that is longer than it says', withStatedSize(holding('a.bin', '\0\0payload'), 2)],
  ['a member too large to read', withStatedSize(docxWith(), 2_000_000_000)],
  ['broken XML', docxWith({ runs: '<w:r>' })],
  ['XML that declares entities', holding('a.xml', '<!DOCTYPE a [<!ENTITY b "c">]><a/>')],
  ['a field that another one names', withField(field(instruction('QUOTE 68 68 69')))],
  ['no directory', docxWith().subarray(0, -30)],
])('a DOCX with %s is not cleared', async (_, file) => {
  expect(await scratch.examine(file)).toBe('unknown');
});
