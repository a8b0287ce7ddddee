import { Bytes } from './bytes';
import { unlessDamaged } from './activity';
import { mailTypeOf } from './mail/mail-type';
import { COMPOUND_FILE, PDF, RTF, ZIP } from './media-types';
import { COMPOUND_FILE_MARK, CompoundFile } from './office/compound-file';
import { legacyTypeOf } from './office/legacy';
import { pdfHeaderAt } from './pdf/syntax';

const SNIFFED_BYTES = 256 * 1024;

/** The media type of a PDF, zip, compound file, RTF or email, told from the whole file. */
export function documentTypeOf(path: string): Promise<string | undefined> {
  return Bytes.open(path, async (bytes) => {
    if (bytes.has('PK\x03\x04') || bytes.has('PK\x05\x06')) {
      const { zipTypeOf } = await import('./office/zip-type');
      // A zip that is cut short has no directory, but its first members may still name it.
      const type = await unlessDamaged(() => zipTypeOf(bytes), undefined);
      return type ?? (await typeByStart(bytes)) ?? ZIP;
    }
    if (bytes.has(COMPOUND_FILE_MARK)) {
      return unlessDamaged(() => legacyTypeOf(new CompoundFile(bytes)), COMPOUND_FILE);
    }
    // Word asks for no more than this, and malware leaves out the rest to pass for text.
    if (bytes.has('{\\rt')) return RTF;
    return mailTypeOf(bytes) ?? ((await isPdf(bytes)) ? PDF : undefined);
  });
}

async function isPdf(bytes: Bytes): Promise<boolean> {
  const header = pdfHeaderAt(bytes);
  if (header === undefined) return false;
  const hasObjects = /\d\s+\d+\s+obj\b/.test(bytes.text(header, 4096));
  if (header === 0 && (hasObjects || /^%PDF-\d\.\d/.test(bytes.text(0, 8)))) return true;
  if (!hasObjects) return false;
  if (bytes.afterPadding(0) === header) return true;
  const isOtherFormat = ![undefined, PDF].includes(await typeByStart(bytes));
  return !isOtherFormat && bytes.indexOf('/Root', header) !== undefined;
}

async function typeByStart(bytes: Bytes): Promise<string | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  const head = bytes.upTo(0, SNIFFED_BYTES);
  return (await unlessDamaged(() => fileTypeFromBuffer(head), undefined))?.mime;
}
