import type { Bytes } from '../bytes';
import { Damaged } from '../activity';

const CLASSIC = 42;
const BIG = 43;
// Office keeps the original of a retouched picture as JPEG XR, in the same structure.
const JPEG_XR = 0x01bc;
const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
// Further pictures, Exif, GPS, interoperability and fax parameters.
const DIRECTORY_TAGS = [330, 34665, 34853, 40965, 400];
// Strips, tiles, an old-style JPEG, and JPEG XR's picture and alpha plane.
const OFFSETS_AND_LENGTHS = [
  [273, 279],
  [324, 325],
  [513, 514],
  [0xbcc0, 0xbcc1],
  [0xbcc2, 0xbcc3],
] as const;

interface Field {
  at: number;
  count: number;
  width: number;
}

/** The end of the last thing that any directory points to. */
export function tiffEnd(bytes: Bytes): number {
  const isLittleEndian = bytes.has('II');
  // Directories may overlap, so that a small file would take quadratic time.
  let readsLeft = bytes.size;
  const read = (at: number, width: number): number => {
    if (readsLeft-- < 0) throw new Damaged('The directories overlap.');
    return isLittleEndian ? bytes.littleEndian(at, width) : bytes.bigEndian(at, width);
  };
  const item = ({ at, width }: Field, index: number): number => read(at + index * width, width);

  const version = read(2, 2);
  if (![CLASSIC, BIG, JPEG_XR].includes(version)) throw new Damaged('The version is not known.');
  const offsetBytes = version === BIG ? 8 : 4;
  const countBytes = version === BIG ? 8 : 2;
  const entryBytes = 4 + 2 * offsetBytes;

  let end = 0;
  let hasPixels = false;
  // A set visits what is added while it is walked, and each directory once.
  const directories = new Set([read(offsetBytes, offsetBytes)]);
  for (const directory of directories) {
    if (directory === 0) continue;
    const entriesEnd = directory + countBytes + read(directory, countBytes) * entryBytes;
    directories.add(read(entriesEnd, offsetBytes));
    end = Math.max(end, entriesEnd + offsetBytes);

    const fields = new Map<number, Field>();
    for (let entry = directory + countBytes; entry < entriesEnd; entry += entryBytes) {
      const width = TYPE_BYTES[read(entry + 2, 2)] ?? 0;
      const count = read(entry + 4, offsetBytes);
      const slot = entry + 4 + offsetBytes;
      const at = count * width > offsetBytes ? read(slot, offsetBytes) : slot;
      fields.set(read(entry, 2), { at, count, width });
      end = Math.max(end, at + count * width);
    }
    for (const field of DIRECTORY_TAGS.flatMap((tag) => fields.get(tag) ?? [])) {
      for (let index = 0; index < field.count; index++) directories.add(item(field, index));
    }
    for (const [offsetTag, lengthTag] of OFFSETS_AND_LENGTHS) {
      const offsets = fields.get(offsetTag);
      const lengths = fields.get(lengthTag);
      if (!offsets || offsets.count !== lengths?.count) continue;
      hasPixels = true;
      for (let index = 0; index < offsets.count; index++) {
        end = Math.max(end, item(offsets, index) + item(lengths, index));
      }
    }
  }
  if (!hasPixels) throw new Damaged('The pixels are missing.');
  return end;
}
