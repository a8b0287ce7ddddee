import { zipSync } from 'fflate';
import { docxWith, emailWith, pdfWith } from './test-files';
import { compoundFileWith } from './test-files/compound-file';
import { contentTypes, packageOf } from './test-files/office';
import { Scratch } from './test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

const OPEN_XML = 'application/vnd.openxmlformats-officedocument';
const DOCX = `${OPEN_XML}.wordprocessingml.document`;
const ODT = 'application/vnd.oasis.opendocument.text';
const pdf = pdfWith().toString('latin1');
const declaring = (type) => packageOf({ '[Content_Types].xml': contentTypes('main.xml', type) });
const stored = (content) => Buffer.from(zipSync({ member: new Uint8Array(content) }, { level: 0 }));
const ole = (name) => compoundFileWith({ Other: Buffer.of(), [name]: Buffer.of() });

it.each([
  ['a PDF', pdf, 'application/pdf'],
  ['a PDF after a line break', `\r\n${pdf}`, 'application/pdf'],
  ['a PDF after the headers of its download', `HTTP/1.1 200 OK\r\n\r\n${pdf}`, 'application/pdf'],
  ['a PDF that is cut short', pdf.slice(0, 12), 'application/pdf'],
  ['a note on PDFs', 'A file starts with %PDF-1.4, then 1 0 obj.', undefined],
  ['a note that starts with the mark', '%PDF- is how one starts.', undefined],
  ['a zip that stores a PDF first', stored(pdfWith()), 'application/zip'],
  ['another archive that stores a PDF first', `!<arch>\n${' '.repeat(60)}${pdf}`, undefined],
  ['a DOCX', docxWith(), DOCX],
  ['a DOCX with a line break after it', Buffer.concat([docxWith(), Buffer.from('\n')]), DOCX],
  ['a DOCX that is cut short', docxWith().subarray(0, -30), DOCX],
  ['a zip of Word files', stored(docxWith()), 'application/zip'],
  ['a zip with a folder named word', packageOf({ 'word/document.xml': '<a/>' }), 'application/zip'],
  ['an empty zip', packageOf({}), 'application/zip'],
  [
    'a slide show',
    declaring(`${OPEN_XML}.presentationml.slideshow.main+xml`),
    `${OPEN_XML}.presentationml.slideshow`,
  ],
  [
    'a template with macros',
    declaring('application/vnd.ms-word.template.macroEnabledTemplate.main+xml'),
    'application/vnd.ms-word.template.macroenabled.12',
  ],
  ['an ODT', packageOf({ mimetype: ODT }), ODT],
  ['a zip that claims to be a picture', packageOf({ mimetype: 'image/png' }), 'application/zip'],
  [
    'a JAR dressed as a DOCX',
    docxWith({ members: { 'META-INF/MANIFEST.MF': '' } }),
    'application/java-archive',
  ],
  [
    'an APK',
    packageOf({ 'META-INF/MANIFEST.MF': '', 'classes.dex': '' }),
    'application/vnd.android.package-archive',
  ],
  ['a DOC', ole('WordDocument'), 'application/msword'],
  ['an XLS', ole('Workbook'), 'application/vnd.ms-excel'],
  ['a PPT', ole('PowerPoint Document'), 'application/vnd.ms-powerpoint'],
  ['an Outlook message', ole('__properties_version1.0'), 'application/vnd.ms-outlook'],
  ['another compound file', ole('Thumbs'), 'application/x-cfb'],
  ['a compound file that is cut short', ole('Workbook').subarray(0, 600), 'application/x-cfb'],
  ['RTF', '{\\rtf1 Hello}', 'application/rtf'],
  ['an email', emailWith(), 'message/rfc822'],
  ['an mbox', `From sender Mon Jan  1 00:00:00 2024\n${emailWith()}`, 'application/mbox'],
  ['a memo', 'From: Sales\nTo: All\nSubject: Lunch\n\nAt noon.', undefined],
  ['an empty file', '', undefined],
])('%s has its own type', async (_, content, type) => {
  expect(await scratch.typeOf(content)).toBe(type);
});
