import { firstBytes } from '../bytes';
import { unlessDamaged } from '../activity';
import { SIGNATURE_BYTES, startsLikeFile } from '../signatures';
import type { Location } from './layout';
import type { PdfFile } from './pdf-file';
import type { Dictionary } from './syntax';

/** Whether a stream holds a program or a container, though nothing calls it an attachment. */
export function stowsFile(
  pdf: PdfFile,
  object: Location,
  stream: Dictionary,
  data?: Generator<Buffer>,
): Promise<boolean> {
  return unlessDamaged(
    async () =>
      startsLikeFile(await firstBytes(pdf.decoded(object, stream, data), SIGNATURE_BYTES)),
    false,
  );
}

/** The same of a stream that was put into an encrypted file as it is, which decrypting would ruin. */
export async function stowsPlainFile(
  pdf: PdfFile,
  object: Location,
  stream: Dictionary,
): Promise<boolean> {
  if (!pdf.encryption || !object.data) return false;
  const raw = pdf.bytes.chunks(object.data.start, object.data.end);
  return (await stowsFile(pdf, object, stream, raw)) && !(await stowsFile(pdf, object, stream));
}
