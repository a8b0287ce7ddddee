import type { Bytes } from '../bytes';
import type { Unpacking } from '../activity';
import type { Parts } from '../parts';

const ATTACHMENT_DATA = 0x800f;
const ATTACHMENT_PROPERTIES = 0x9005;
// The tags of PidTagAttachDataObject and PidTagAttachDataBinary, each with a count of one.
const OBJECT_PROPERTY = '\x0d\0\x01\x37\x01\0\0\0';
const BINARY_PROPERTY = '\x02\x01\x01\x37\x01\0\0\0';
const PROPERTIES_WITHIN_BYTES = 1024 * 1024;
const INTERFACE_ID_BYTES = 16;

/** Outlook's winmail.dat (MS-OXTNEF): attributes, each a level, a tag, a length and a checksum. */
export async function unpackTnef(bytes: Bytes, parts: Parts): Promise<Unpacking> {
  for (let at = 6; bytes.afterPadding(at) < bytes.size;) {
    const tag = bytes.littleEndian(at + 1, 2);
    const start = at + 9;
    const end = start + bytes.littleEndian(at + 5, 4);
    if (end > bytes.size) return 'unreadable';
    if (tag === ATTACHMENT_DATA) await parts.write(bytes.chunks(start, end));
    if (tag === ATTACHMENT_PROPERTIES) {
      const first = bytes.upTo(start, Math.min(end - start, PROPERTIES_WITHIN_BYTES));
      const object = first.indexOf(OBJECT_PROPERTY, 0, 'latin1');
      const property = object >= 0 ? object : first.indexOf(BINARY_PROPERTY, 0, 'latin1');
      if (property < 0 && end - start > first.length) return 'unreadable';
      if (property >= 0) {
        const value = start + property + OBJECT_PROPERTY.length + 4;
        const valueEnd = value + bytes.littleEndian(value - 4, 4);
        await parts.write(bytes.chunks(value + (object >= 0 ? INTERFACE_ID_BYTES : 0), valueEnd));
      }
    }
    at = end + 2;
  }
  return 'unpacked';
}
