import type { Bytes } from '../bytes';
import { unlessDamaged } from '../activity';
import { APK, JAR, OPEN_DOCUMENT, OPEN_XML, XPI, ZIP } from '../media-types';
import { attributeOf, walkXml } from '../xml';
import { ZipPackage, type Member } from './zip-package';

const CONTENT_TYPES = '[content_types].xml';

const MAX_CONTENT_TYPES_BYTES = 20_000_000;
const DOCX = `${OPEN_XML}.wordprocessingml.document`;
const XLSX = `${OPEN_XML}.spreadsheetml.sheet`;
const PPTX = `${OPEN_XML}.presentationml.presentation`;

const same = (type: string): [string, string] => [`${type}.main+xml`, type];
const withMacros = (kind: string, main = 'macroenabled.main+xml'): [string, string] => [
  `application/vnd.ms-${kind}.${main}`,
  `application/vnd.ms-${kind}.macroenabled.12`,
];
/** A package's type, by the type of its main part. */
const BY_MAIN_PART = new Map([
  same(DOCX),
  same(XLSX),
  same(PPTX),
  same(`${OPEN_XML}.wordprocessingml.template`),
  same(`${OPEN_XML}.spreadsheetml.template`),
  same(`${OPEN_XML}.presentationml.template`),
  same(`${OPEN_XML}.presentationml.slideshow`),
  withMacros('word.document'),
  withMacros('word.template', 'macroenabledtemplate.main+xml'),
  withMacros('excel.sheet'),
  withMacros('excel.sheet.binary', 'macroenabled.main'),
  withMacros('excel.template'),
  withMacros('excel.addin'),
  withMacros('powerpoint.presentation'),
  withMacros('powerpoint.template'),
  withMacros('powerpoint.slideshow'),
  withMacros('powerpoint.addin'),
  withMacros('visio.drawing'),
  ['application/vnd.ms-visio.drawing.main+xml', 'application/vnd.visio'],
  ['application/vnd.ms-package.3dmanufacturing-3dmodel+xml', 'model/3mf'],
]);
const BY_MAIN_NAME = new Map([
  ['word/document.xml', DOCX],
  ['xl/workbook.xml', XLSX],
  ['ppt/presentation.xml', PPTX],
]);
const OPEN_DOCUMENT_KINDS = ['text', 'spreadsheet', 'presentation', 'graphics', 'chart', 'formula'];
const STATED_TYPES = new Set([
  'application/epub+zip',
  `${OPEN_DOCUMENT}.text-master`,
  ...OPEN_DOCUMENT_KINDS.map((kind) => `${OPEN_DOCUMENT}.${kind}`),
  ...OPEN_DOCUMENT_KINDS.map((kind) => `${OPEN_DOCUMENT}.${kind}-template`),
]);

export async function zipTypeOf(bytes: Bytes): Promise<string> {
  return packageTypeOf(await ZipPackage.open(bytes));
}

export async function packageTypeOf(zip: ZipPackage): Promise<string> {
  // Programs come first: a document's parts added to one do not stop it from running.
  if (zip.members.some(({ name }) => /^classes\d*\.dex$/.test(name))) return APK;
  if (zip.find('meta-inf/mozilla.rsa')) return XPI;
  if (zip.find('meta-inf/manifest.mf')) return JAR;

  const mimetype = zip.find('mimetype');
  const stated = mimetype && (await zip.head(mimetype, 256)).toString().trim();
  if (stated && STATED_TYPES.has(stated)) return stated;

  const types = zip.find(CONTENT_TYPES);
  if (!types) return ZIP;
  const declared = await unlessDamaged(() => declaredType(zip, types), undefined);
  return declared ?? [...BY_MAIN_NAME].find(([name]) => zip.find(name))?.[1] ?? ZIP;
}

async function declaredType(zip: ZipPackage, types: Member): Promise<string | undefined> {
  if (types.entry.uncompressedSize > MAX_CONTENT_TYPES_BYTES) return undefined;
  let declared: string | undefined;
  await walkXml(zip.chunks(types), {
    open(element) {
      declared ??= BY_MAIN_PART.get(attributeOf(element, 'ContentType').toLowerCase());
    },
  });
  return declared;
}
