import { Bytes } from '../bytes';
import { unlessDamaged, worst, type Activity } from '../activity';
import { examineImage } from '../images/examine-image';
import { examineMetafile } from '../images/metafile';
import { examineMarkup } from '../markup';
import { OPEN_DOCUMENT, isOpenXml } from '../media-types';
import { SIGNATURE_BYTES, startsLikeFile } from '../signatures';
import { encodingOf, walkXml } from '../xml';
import { COMPOUND_FILE_MARK } from './compound-file';
import { OPEN_DOCUMENT_RULES } from './open-document';
import { OPEN_XML_RULES } from './open-xml';
import type { PartChecks } from './part-rules';
import { ZipPackage, type Member } from './zip-package';
import { packageTypeOf } from './zip-type';

const MAX_UNPACKED_BYTES = 1_000_000_000;
const MAX_HELD_BYTES = 150_000_000;
const MAX_SETTINGS_BYTES = 256 * 1024;
// A document, and the workbook behind its chart, and one more.
const MAX_DEPTH = 2;
const XML_NAME = /\.(xml|rels|vml|rdf|psmdcp|sigs)$/;

interface Walk {
  depth: number;
  budget: { bytesLeft: number };
}

/** An Office Open XML or OpenDocument file is inert when each of its members is. */
export async function examinePackage(
  bytes: Bytes,
  walk: Walk = { depth: 0, budget: { bytesLeft: MAX_UNPACKED_BYTES } },
): Promise<Activity> {
  const zip = await ZipPackage.open(bytes);
  const type = await packageTypeOf(zip);
  if (!isOpenXml(type) && !type.startsWith(OPEN_DOCUMENT)) return 'unknown';
  // Office goes by the file's name and not by `mimetype`, so a package may be read either way.
  const rules = [
    ...(zip.find('[content_types].xml') ? [OPEN_XML_RULES] : []),
    ...(zip.find('mimetype') || zip.find('meta-inf/manifest.xml') ? [OPEN_DOCUMENT_RULES] : []),
  ];
  if (zip.members.some(({ name }) => rules.some(({ activeMember }) => activeMember.test(name)))) {
    return 'active';
  }

  const hasTwins = new Set(zip.members.map(({ name }) => name)).size < zip.members.length;
  const isWhole = !hasTwins && (await unlessDamaged(() => zip.isAllListed(), false));
  let activity: Activity = isWhole ? 'inert' : 'unknown';
  for (const member of zip.members) {
    const judge = (): Promise<Activity> => examineMember(zip, member, rules, walk);
    activity = worst(activity, await unlessDamaged(judge, 'unknown'));
    if (activity === 'active') break;
  }
  return activity;
}

async function examineMember(
  zip: ZipPackage,
  member: Member,
  rules: PartChecks[],
  { depth, budget }: Walk,
): Promise<Activity> {
  const { name, entry } = member;
  const size = entry.uncompressedSize;
  if (size > budget.bytesLeft) return 'unknown';
  budget.bytesLeft -= size;
  if (XML_NAME.test(name) && size > 0) return examineXml(zip.chunks(member), rules);
  if (size > MAX_HELD_BYTES) return 'unknown';

  // One byte more than stated, so that a member which is longer fails.
  const content = await zip.head(member, size + 1);
  const bytes = Bytes.of(content);
  if (bytes.afterPadding(0) === size) return 'inert';
  if (bytes.has(COMPOUND_FILE_MARK)) return 'active';
  if (bytes.has('PK\x03\x04')) {
    return depth < MAX_DEPTH ? examinePackage(bytes, { depth: depth + 1, budget }) : 'unknown';
  }
  if (startsLikeFile(content))
    return bytes.has('MZ') || bytes.has('\x7fELF') ? 'active' : 'unknown';
  if (isInertResource(name, bytes)) return 'inert';
  if (name.endsWith('.svg')) return examineMarkup(bytes, 'image/svg+xml');
  if (/\.x?html?$/.test(name)) {
    return isMarkup(content) ? examineMarkup(bytes, 'text/html') : 'unknown';
  }
  // A part is XML by its declared type, whatever its name.
  if (isMarkup(content)) return worst(await examineXml([content], rules), 'unknown');
  return examineMetafile(bytes) ?? examineImage(bytes);
}

async function examineXml(
  chunks: AsyncIterable<Buffer> | Buffer[],
  rules: PartChecks[],
): Promise<Activity> {
  const judges = rules.map((set) => set.judge());
  const walk = async (): Promise<Activity> => {
    await walkXml(chunks, {
      open: (element) => judges.forEach((judge) => judge.open(element)),
      text: (text) => judges.forEach((judge) => judge.text?.(text)),
      close: (name) => judges.forEach((judge) => judge.close?.(name)),
    });
    return 'inert';
  };
  return worst(await unlessDamaged(walk, 'unknown'), ...judges.map((judge) => judge.activity()));
}

function isMarkup(content: Buffer): boolean {
  const head = content.subarray(0, SIGNATURE_BYTES);
  return new TextDecoder(encodingOf(head)).decode(head).trimStart().startsWith('<');
}

/** Settings, fonts and cached drawings, which the application only reads as data. */
function isInertResource(name: string, bytes: Bytes): boolean {
  if (name === 'mimetype') return bytes.size < 256;
  if (/(^|\/)(printersettings\d*\.bin|layout-cache)$/.test(name)) {
    return bytes.size <= MAX_SETTINGS_BYTES;
  }
  // Word scrambles only a font's first 32 bytes. The list of its tables goes on after them.
  if (/\.(odttf|ttf|otf)$/.test(name)) return /head.*maxp/s.test(bytes.text(0, SIGNATURE_BYTES));
  if (name.endsWith('.fntdata'))
    return bytes.has('LP', 34) && bytes.littleEndian(0, 4) === bytes.size;
  return /^objectreplacements\/|\.svm$/.test(name) && bytes.has('VCLMTF');
}
