import type { Bytes } from '../bytes';
import { unlessDamaged, type Unpacking } from '../activity';
import type { Parts } from '../parts';
import type { Location } from './layout';
import { PdfFile, valueAt } from './pdf-file';
import { stowsFile } from './stowed-file';
import { Dictionary, Reference, dictionariesIn } from './syntax';

const SIGNS_OF_FILES = ['/EmbeddedFile', '/EF', '/Filespec', '/ObjStm'];

export async function unpackPdf(bytes: Bytes, parts: Parts): Promise<Unpacking> {
  const pdf = await PdfFile.read(bytes);
  if (pdf.isLocked) return 'encrypted';

  const attachments = new Set<Location>();
  let isComplete = !pdf.hidesObjects;
  for (const reference of attachmentReferences(pdf)) {
    const targets = pdf.locate(reference);
    for (const target of targets) attachments.add(target);
    // An editor that removes an attachment may leave its reference. Damage is another matter.
    if (targets.length === 0 && pdf.layout.strays.length > 0) isComplete = false;
  }
  for (const object of pdf.layout.objects) {
    const stream = object.data && valueAt(object);
    if (!(stream instanceof Dictionary)) continue;
    const isAttachment = attachments.has(object) || stream.get('Type') === 'EmbeddedFile';
    if (!isAttachment && !(await stowsFile(pdf, object, stream))) continue;
    const write = async (): Promise<boolean> => {
      await parts.write(pdf.decoded(object, stream));
      return true;
    };
    if (!(await unlessDamaged(write, false))) isComplete = false;
  }
  const mayHideFile =
    pdf.layout.isBroken &&
    (attachments.size > 0 || SIGNS_OF_FILES.some((sign) => bytes.indexOf(sign) !== undefined));
  return isComplete && !mayHideFile ? 'unpacked' : 'unreadable';
}

/** A stream need not call itself an attachment: a file specification's word is enough. */
function* attachmentReferences(pdf: PdfFile): Generator<Reference> {
  for (const object of pdf.objects) {
    for (const { dictionary } of dictionariesIn(valueAt(object))) {
      for (const files of dictionary.all('EF').flatMap((value) => pdf.meanings(value))) {
        if (!(files instanceof Dictionary)) continue;
        for (const [, file] of files.entries) if (file instanceof Reference) yield file;
      }
    }
  }
}
