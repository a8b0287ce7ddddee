import { firstBytes } from '../bytes';
import { unlessDamaged } from '../finding';
import { SIGNATURE_BYTES, startsLikeFile } from '../signatures';
import type { Location } from './layout';
import type { PdfFile } from './pdf-file';
import type { Dictionary } from './syntax';

/** Whether a stream holds a program or a container, though nothing calls it an attachment. */
export function stowsFile(pdf: PdfFile, object: Location, stream: Dictionary): Promise<boolean> {
  return unlessDamaged(
    async () => startsLikeFile(await firstBytes(pdf.decoded(object, stream), SIGNATURE_BYTES)),
    false,
  );
}
