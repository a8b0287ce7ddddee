import { Bytes } from '../bytes';
import { Damaged } from '../activity';

export const COMPOUND_FILE_MARK = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';

const LAST_SECTOR = 0xfffffffa;
const HEADER_TABLE_SECTORS = 109;
const ENTRY_BYTES = 128;
const MINI_SECTOR_BYTES = 64;
const MINI_STREAM_BELOW = 4096;
const MAX_ENTRIES = 200_000;
const MAX_STREAM_BYTES = 300_000_000;

export interface CompoundEntry {
  /** In lower case, as readers compare names. */
  name: string;
  classId: string;
  left: number;
  right: number;
  child: number;
  start: number;
  size: number;
}

/** The OLE container of MS-CFB, read by position. Libraries for it load the whole file. */
export class CompoundFile {
  /** The root first. Entries that nothing points to are here too. */
  readonly entries: CompoundEntry[] = [];
  private readonly sectorBytes: number;
  private readonly tableSectors: number[] = [];

  constructor(private readonly bytes: Bytes) {
    this.sectorBytes = 2 ** bytes.littleEndian(30, 2);
    if (![512, 4096].includes(this.sectorBytes)) throw new Damaged('The sector size is not known.');
    this.readTableSectors();
    for (const sector of this.chain(bytes.littleEndian(48, 4))) {
      if (this.entries.length > MAX_ENTRIES) throw new Damaged('The directory has no end.');
      const entries = bytes.exactly(this.positionOf(sector), this.sectorBytes);
      for (let at = 0; at < entries.length; at += ENTRY_BYTES) {
        this.entries.push(entryOf(entries.subarray(at, at + ENTRY_BYTES)));
      }
    }
  }

  /** What lies at the top, and not inside an embedded object. */
  topEntries(): CompoundEntry[] {
    return this.childrenOf(this.entries[0]);
  }

  childrenOf(storage: CompoundEntry | undefined): CompoundEntry[] {
    const found = new Set([this.entries[storage?.child ?? -1]]);
    for (const entry of found) {
      if (entry) found.add(this.entries[entry.left]).add(this.entries[entry.right]);
    }
    return [...found].filter((entry) => entry !== undefined);
  }

  read({ start, size }: CompoundEntry): Bytes {
    if (size > MAX_STREAM_BYTES) throw new Damaged('The stream is too long to hold.');
    const content = Buffer.alloc(Math.min(size, this.bytes.size));
    const isMini = size < MINI_STREAM_BELOW;
    const step = isMini ? MINI_SECTOR_BYTES : this.sectorBytes;
    let filled = 0;
    for (const position of isMini ? this.miniPositions(start) : this.positions(start)) {
      filled += this.bytes.upTo(position, step).copy(content, filled);
      if (filled >= content.length) break;
    }
    return Bytes.of(content.subarray(0, filled));
  }

  private readTableSectors(): void {
    const take = (start: number, count: number): void => {
      for (let index = 0; index < count; index++) {
        this.tableSectors.push(this.bytes.littleEndian(start + 4 * index, 4));
      }
    };
    take(76, HEADER_TABLE_SECTORS);
    const perSector = this.sectorBytes / 4;
    const needed = this.bytes.size / this.sectorBytes / perSector;
    let sector = this.bytes.littleEndian(68, 4);
    while (sector <= LAST_SECTOR && this.tableSectors.length < needed) {
      take(this.positionOf(sector), perSector - 1);
      sector = this.bytes.littleEndian(this.positionOf(sector + 1) - 4, 4);
    }
  }

  private positionOf(sector: number): number {
    return (sector + 1) * this.sectorBytes;
  }

  /** `table` lists the sectors of the table that links each sector to the next. */
  private *chain(start: number, table = this.tableSectors): Generator<number> {
    const perSector = this.sectorBytes / 4;
    let stepsLeft = this.bytes.size / MINI_SECTOR_BYTES;
    for (let sector = start; sector <= LAST_SECTOR;) {
      yield sector;
      const tableSector = table[Math.floor(sector / perSector)];
      if (tableSector === undefined || stepsLeft-- < 0) throw new Damaged('A chain is broken.');
      sector = this.bytes.littleEndian(this.positionOf(tableSector) + 4 * (sector % perSector), 4);
    }
  }

  private positions(start: number): number[] {
    return Array.from(this.chain(start), (sector) => this.positionOf(sector));
  }

  /** Short streams are packed into the root's stream, and have a table of their own. */
  private *miniPositions(start: number): Generator<number> {
    const holder = this.positions(this.entries[0]?.start ?? Infinity);
    for (const sector of this.chain(start, [...this.chain(this.bytes.littleEndian(60, 4))])) {
      const offset = sector * MINI_SECTOR_BYTES;
      const position = holder[Math.floor(offset / this.sectorBytes)];
      if (position === undefined) throw new Damaged('A chain is broken.');
      yield position + (offset % this.sectorBytes);
    }
  }
}

function entryOf(record: Buffer): CompoundEntry {
  const isUsed = record.readUInt8(66) !== 0;
  return {
    name: isUsed ? record.toString('utf16le', 0, 64).replace(/\0.*/s, '').toLowerCase() : '',
    left: record.readUInt32LE(68),
    right: record.readUInt32LE(72),
    child: record.readUInt32LE(76),
    classId: record.toString('hex', 80, 96),
    start: record.readUInt32LE(116),
    size: record.readUInt32LE(120),
  };
}
