import { Bytes } from './bytes';
import { unlessDamaged, type Unpacking } from './activity';
import { unpackTnef } from './mail/tnef';
import { EMAIL, MBOX, PDF, RTF, TNEF } from './media-types';
import { unpackRtf } from './office/rtf';
import { Parts } from './parts';
import { unpackPdf } from './pdf/unpack-pdf';

type Unpacker = (bytes: Bytes, parts: Parts) => Promise<Unpacking>;

const UNPACKERS = new Map<string, Unpacker>([
  [PDF, unpackPdf],
  [RTF, unpackRtf],
  [TNEF, unpackTnef],
  [EMAIL, async (bytes, parts) => (await import('./mail/mime')).unpackEmail(bytes, parts)],
  [MBOX, async (bytes, parts) => (await import('./mail/mime')).unpackMbox(bytes, parts)],
]);

/** Writes each file that a PDF, email or RTF holds, decoded, to a path of its own. */
export async function unpackDocument(
  path: string,
  contentType: string,
  newPath: () => string,
): Promise<Unpacking> {
  const unpack = UNPACKERS.get(contentType);
  if (!unpack) return 'unpacked';
  return Bytes.open(path, (bytes) =>
    unlessDamaged(() => unpack(bytes, new Parts(newPath)), 'unreadable'),
  );
}
