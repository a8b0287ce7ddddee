import { EMBEDDED_BYTES, firstEmbedded, isNamedAsContainer, type Container } from '../containers';
import { UNKNOWN_TYPE } from '../content-type';
import { decryptPdf, isEncryptedPdf, unpackDocument } from '../documents';
import { MAX_DEPTH } from '../inspection';
import { mayHoldFiles, type Outline } from '../survey';
import { unpackArchive } from './archive';
import { Obstructed, type Part, type Parts } from './parts';
import { SLIDES_STREAM, unpackSlideObjects } from './slide-objects';
import { windowsOf } from './windows';

// A file of one of these types keeps its bytes in order, so an archive in it must be whole. Others
// cut what they carry into pieces, which a search by signature takes for a damaged archive.
const UNBROKEN_TYPE = /^(text\/|application\/(octet-stream|x-(msdownload|elf|mach-binary))$)/;
// The main streams of the older Office formats, which are cut into records and keep stale bytes.
const RECORD_STREAM = /^(WordDocument|[01]Table|Data|Workbook|Book|PowerPoint Document|Pictures)$/;
const SECTOR_BYTES = 512;
const MAX_FALSE_STARTS = 1000;

/** Opens one file at a time, and adds what it holds to the parts. Throws `Obstructed`. */
export class Unpacker {
  readonly packings = new Set<string>();
  readonly unlocked = new Set<number>();
  /** The files that carry an archive which is no part of their own format. */
  readonly carriers = new Set<number>();
  private falseStarts = 0;

  constructor(private readonly parts: Parts) {}

  async open(part: Part, outline: Outline): Promise<void> {
    if (isEncryptedOffice(part)) throw new Obstructed('encrypted');
    if (part.name === SLIDES_STREAM) await unpackSlideObjects(part.path, this.parts.sinkFor(part));
    if (
      outline.contentType === UNKNOWN_TYPE &&
      !outline.container &&
      isNamedAsContainer(part.name)
    ) {
      throw new Obstructed('unreadable_container');
    }
    if (!mayHoldFiles(outline)) return;
    if (part.depth >= MAX_DEPTH) throw new Obstructed('limits_exceeded');

    const end = outline.container ? await this.openContainer(part, outline, outline.container) : 0;
    if (outline.mayBeDocument && end === 0) await this.openDocument(part, outline);
    if (outline.mayEmbedArchive) await this.openEmbedded(part, outline, end);
  }

  /** Returns where the container ends, or 0 if the file is none after all. */
  private async openContainer(
    part: Part,
    { size }: Outline,
    container: Container,
  ): Promise<number> {
    if (container.opens === 'never') throw new Obstructed('unreadable_container');
    if (container.opens === 'encrypted') throw new Obstructed('encrypted');

    // Some writers of Office files leave the last sector short. Office accepts that, and 7-Zip does not.
    const length =
      container.format === 'Compound' ? Math.ceil(size / SECTOR_BYTES) * SECTOR_BYTES : size;
    const whole = { path: part.path, start: 0, length };
    const unpacked = await unpackArchive(container.format, whole, this.parts.sinkFor(part));
    if (unpacked.status === 'encrypted') throw new Obstructed('encrypted');
    if (unpacked.status !== 'whole') {
      if (container.doubtful) return 0;
      throw new Obstructed('unreadable_container');
    }
    for (const packing of unpacked.packings) this.packings.add(packing);
    return unpacked.length ?? 1;
  }

  private async openDocument(part: Part, { contentType }: Outline): Promise<void> {
    // The copy is a part like any other, and is opened in its turn.
    if (contentType === 'application/pdf' && (await isEncryptedPdf(part.path))) {
      const opened = await this.parts.writtenBy(part, (newPath) =>
        decryptPdf(part.path, newPath()),
      );
      if (!opened) throw new Obstructed('encrypted');
      for (let holder: Part | undefined = part; holder; holder = holder.parent) {
        this.unlocked.add(holder.number);
      }
      return;
    }
    const result = await this.parts.writtenBy(part, (newPath) =>
      unpackDocument(part.path, contentType, newPath),
    );
    if (result === 'encrypted') throw new Obstructed('encrypted');
    if (result === 'unreadable') throw new Obstructed('unreadable_container');
  }

  private async openEmbedded(part: Part, outline: Outline, from: number): Promise<void> {
    const mustBeWhole = UNBROKEN_TYPE.test(outline.contentType) && !RECORD_STREAM.test(part.name);
    for (let found = findEmbedded(part.path, from); found; found = findEmbedded(part.path, from)) {
      const slice = { path: part.path, start: found.at, length: outline.size - found.at };
      const unpacked = await unpackArchive(found.format, slice, this.parts.sinkFor(part));
      if (unpacked.status === 'encrypted') throw new Obstructed('encrypted');
      if (unpacked.status === 'whole') {
        for (const packing of unpacked.packings) this.packings.add(packing);
        this.carriers.add(part.number);
        from = found.at + Math.max(1, unpacked.length ?? 1);
      } else {
        if (unpacked.status === 'damaged' && mustBeWhole)
          throw new Obstructed('unreadable_container');
        if (++this.falseStarts > MAX_FALSE_STARTS) throw new Obstructed('limits_exceeded');
        from = found.at + 1;
      }
    }
  }
}

function findEmbedded(path: string, from: number): { at: number; format: string } | undefined {
  for (const { offset, bytes } of windowsOf(path, from, EMBEDDED_BYTES)) {
    const found = firstEmbedded(bytes);
    if (found) return { at: offset + found.at, format: found.format };
  }
  return undefined;
}

/** Office and OpenDocument files with a password are ordinary containers of ciphertext. */
function isEncryptedOffice({ name, path, depth }: Part): boolean {
  if (depth === 0) return false;
  if (name === 'EncryptedPackage') return true;
  if (name !== 'manifest.xml') return false;
  for (const { bytes } of windowsOf(path, 0, EMBEDDED_BYTES)) {
    if (bytes.includes('<manifest:encryption-data')) return true;
  }
  return false;
}
