const BIG_TIFF = 43;
const TILE_OFFSETS = 324;
const TILE_LENGTHS = 325;
// Of a SHORT, a LONG and a LONG8.
const TYPE_BYTES = new Map([
  [3, 2],
  [4, 4],
  [16, 8],
]);

/** Whether the tiles of a TIFF's pages lie inside it. ImageMagick leaves those that do not blank. */
export function holdsItsTiles(bytes: Uint8Array, pages: number): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const littleEndian = view.getUint16(0) === 0x4949;
  const read = (at: number, size: number): number => {
    if (size === 8) return Number(view.getBigUint64(at, littleEndian));
    return size === 4 ? view.getUint32(at, littleEndian) : view.getUint16(at, littleEndian);
  };
  // The sizes of an offset, and of a directory's count of entries.
  const [word, counter] = read(2, 2) === BIG_TIFF ? [8, 8] : [4, 2];
  const entryBytes = 4 + 2 * word;

  const values = (entry: number | undefined): number[] => {
    if (entry === undefined) return [];
    const size = TYPE_BYTES.get(read(entry + 2, 2)) ?? 4;
    const length = read(entry + 4, word);
    const start = size * length <= word ? entry + 4 + word : read(entry + 4 + word, word);
    return Array.from({ length }, (_, index) => read(start + index * size, size));
  };

  for (let page = 0, link = word; page < pages; page++) {
    const first = read(link, word) + counter;
    const length = read(first - counter, counter);
    const entries = Array.from({ length }, (_, index) => first + index * entryBytes);
    const tagged = (tag: number): number[] => values(entries.find((at) => read(at, 2) === tag));
    const lengths = tagged(TILE_LENGTHS);
    if (tagged(TILE_OFFSETS).some((at, tile) => at + (lengths[tile] ?? 0) > bytes.length))
      return false;
    link = first + length * entryBytes;
  }
  return true;
}
