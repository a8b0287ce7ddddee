import { COMPOUND_FILE_MARK } from '../office/compound-file';

const SECTOR_BYTES = 512;
const STREAM_SECTORS = 8;
const END_OF_CHAIN = 0xfffffffe;

/** An OLE file of up to three streams at its top, each padded to 4,096 bytes. */
export function compoundFileWith(streams: Readonly<Record<string, Buffer>>, classId = ''): Buffer {
  const header = Buffer.alloc(SECTOR_BYTES).fill(0xff, 80);
  header.write(COMPOUND_FILE_MARK, 'latin1');
  header.write('3e000300feff09000600', 24, 'hex');
  header.writeUInt32LE(1, 44);
  header.writeUInt32LE(1, 48);
  header.writeUInt32LE(4096, 56);
  header.writeUInt32LE(END_OF_CHAIN, 60);
  header.writeUInt32LE(END_OF_CHAIN, 68);

  const table = Buffer.alloc(SECTOR_BYTES, 0xff);
  table.write('fdfffffffeffffff', 'hex');
  const directory = Buffer.alloc(SECTOR_BYTES);
  const names = ['Root Entry', ...Object.keys(streams)];
  names.forEach((name, index) => {
    const entry = directory.subarray(128 * index).fill(0xff, 68, 80);
    entry.writeUInt16LE(entry.write(name, 'utf16le') + 2, 64);
    entry.writeUInt8(index === 0 ? 5 : 2, 66);
    // The root's child, or a stream's right sibling.
    if (index + 1 < names.length) entry.writeUInt32LE(index + 1, index === 0 ? 76 : 72);
    if (index === 0) {
      entry.write(classId, 80, 'hex');
      entry.writeUInt32LE(END_OF_CHAIN, 116);
      return;
    }
    const start = 2 + (index - 1) * STREAM_SECTORS;
    const last = start + STREAM_SECTORS - 1;
    entry.writeUInt32LE(start, 116);
    entry.writeUInt32LE(STREAM_SECTORS * SECTOR_BYTES, 120);
    for (let sector = start; sector <= last; sector++) {
      table.writeUInt32LE(sector < last ? sector + 1 : END_OF_CHAIN, 4 * sector);
    }
  });
  const padded = Object.values(streams).map((data) =>
    Buffer.concat([data], STREAM_SECTORS * SECTOR_BYTES),
  );
  return Buffer.concat([header, table, directory, ...padded]);
}
