import { COMPOUND_FILE_MARK } from '../office/compound-file';

const SECTOR_BYTES = 512;
const ENTRY_BYTES = 128;
const MINI_SECTOR_BYTES = 64;
const MINI_STREAM_BELOW = 4096;
const END_OF_CHAIN = 0xfffffffe;

export interface Storage {
  readonly [name: string]: Buffer | Storage;
}

/** Sectors of one size, and the table that chains them. */
class Sectors {
  readonly table = Buffer.alloc(SECTOR_BYTES, 0xff);
  content = Buffer.alloc(0);

  constructor(private readonly size: number) {}

  add(data: Buffer): number {
    const start = this.content.length / this.size;
    const end = start + Math.ceil(data.length / this.size);
    for (let sector = start; sector < end; sector++) {
      this.table.writeUInt32LE(sector + 1 < end ? sector + 1 : END_OF_CHAIN, 4 * sector);
    }
    this.content = Buffer.concat([this.content, data], end * this.size);
    return end > start ? start : END_OF_CHAIN;
  }
}

/** An OLE file of up to 60 KB. */
export function compoundFileWith(top: Storage, classId = ''): Buffer {
  const sectors = new Sectors(SECTOR_BYTES);
  const miniSectors = new Sectors(MINI_SECTOR_BYTES);
  const entries: Buffer[] = [];
  const addEntry = (name: string, content: Buffer | Storage): Buffer => {
    const entry = Buffer.alloc(ENTRY_BYTES).fill(0xff, 68, 80);
    entries.push(entry);
    entry.writeUInt16LE(entry.write(name, 'utf16le') + 2, 64);
    entry.writeUInt8(Buffer.isBuffer(content) ? 2 : 1, 66);
    if (Buffer.isBuffer(content)) {
      const holder = content.length < MINI_STREAM_BELOW ? miniSectors : sectors;
      entry.writeUInt32LE(holder.add(content), 116);
      entry.writeUInt32LE(content.length, 120);
      return entry;
    }
    let previous: Buffer | undefined;
    for (const child of Object.entries(content)) {
      // A storage's child, or an entry's right sibling.
      (previous ?? entry).writeUInt32LE(entries.length, previous ? 72 : 76);
      previous = addEntry(...child);
    }
    return entry;
  };
  const root = addEntry('Root Entry', top);
  root.writeUInt8(5, 66);
  root.write(classId, 80, 'hex');
  root.writeUInt32LE(sectors.add(miniSectors.content), 116);
  root.writeUInt32LE(miniSectors.content.length, 120);

  const header = Buffer.alloc(SECTOR_BYTES).fill(0xff, 80);
  header.write(COMPOUND_FILE_MARK, 'latin1');
  header.write('3e000300feff09000600', 24, 'hex');
  header.writeUInt32LE(1, 44);
  header.writeUInt32LE(sectors.add(Buffer.concat(entries)), 48);
  header.writeUInt32LE(MINI_STREAM_BELOW, 56);
  header.writeUInt32LE(sectors.add(miniSectors.table), 60);
  header.writeUInt32LE(1, 64);
  header.writeUInt32LE(END_OF_CHAIN, 68);
  const tableSector = sectors.content.length / SECTOR_BYTES;
  header.writeUInt32LE(tableSector, 76);
  sectors.table.write('fdffffff', 4 * tableSector, 'hex');
  return Buffer.concat([header, sectors.content, sectors.table]);
}
