import { Refusal, type Allowance, type Task } from '@mailroom/sandbox/child';
import { decode, decodeImage, toRGBA8, type IFD } from 'utif2';
import type { ReadOptions } from '../formats';
import type { PageText } from '../page';
import { Recognizer, grayImage } from './recognizer';

const BIG_TIFF = 43;
const TAG = { kind: 254, width: 256, height: 257, compression: 259, tileWidth: 322 };
// The tags of the offsets and of the lengths, for strips and for tiles.
const EXTENTS = [
  [273, 279],
  [324, 325],
] as const;
const THUMBNAIL = 1;
// Tesseract's own libtiff reads strips that are raw, or in a fax coding, LZW or PackBits.
const BUILT_IN = [1, 2, 3, 4, 5, 32773];
const JPEG_OR_DEFLATE = [6, 7, 8, 32946];

const numbers = (page: IFD, tag: number): number[] => (page[`t${tag}`] ?? []) as number[];

export async function readTiff(task: Task<ReadOptions>): Promise<PageText[]> {
  const file = new TiffFile(task.bytes, task.allowance);
  const pages = file.offsets
    .map((offset) => ({ offset, tags: file.select(offset) }))
    .filter(({ tags }, index) => index === 0 || numbers(tags, TAG.kind)[0] !== THUMBNAIL);
  for (const { tags } of pages) {
    const [width = 0, height = 0] = [...numbers(tags, TAG.width), ...numbers(tags, TAG.height)];
    task.allowance.checkPixels(width, height);
    // utif2 would give a blank page for data that is missing.
    if (!fitsIn(task.bytes.length, tags)) throw new Refusal('corrupt');
  }

  const recognizer = await Recognizer.start(task.options.languageFiles);
  return pages.map(({ offset }) => recognizer.read(file.image(offset)));
}

/** A TIFF is a chain of pages, and Tesseract reads only the one that the header points at. */
class TiffFile {
  readonly offsets: number[] = [];
  private readonly view: DataView<ArrayBuffer>;
  private readonly littleEndian: boolean;

  constructor(bytes: Buffer, allowance: Allowance) {
    const view = (this.view = new DataView(new Uint8Array(bytes).buffer));
    const littleEndian = (this.littleEndian = bytes.toString('latin1', 0, 2) === 'II');
    if (view.getUint16(2, littleEndian) === BIG_TIFF) throw new Refusal('unsupported_type');

    for (let offset = view.getUint32(4, littleEndian); offset !== 0;) {
      if (this.offsets.includes(offset)) throw new Refusal('corrupt');
      allowance.checkPages(this.offsets.push(offset));
      const link = offset + 2 + 12 * view.getUint16(offset, littleEndian);
      offset = view.getUint32(link, littleEndian);
      view.setUint32(link, 0);
    }
  }

  image(offset: number): Uint8Array {
    const tags = this.select(offset);
    const [compression = 1] = numbers(tags, TAG.compression);
    const isTiled = numbers(tags, TAG.tileWidth).length > 0;
    if (BUILT_IN.includes(compression) && !isTiled) return new Uint8Array(this.view.buffer);
    if (![...BUILT_IN, ...JPEG_OR_DEFLATE].includes(compression)) {
      throw new Refusal('unsupported_type');
    }

    decodeImage(this.view.buffer, tags);
    return grayImage(tags.width, tags.height, onWhite(toRGBA8(tags)));
  }

  /** Makes that page the file's only one, and gives its tags. */
  select(offset: number): IFD {
    this.view.setUint32(4, offset, this.littleEndian);
    const [tags] = decode(this.view.buffer);
    if (tags === undefined) throw new Refusal('corrupt');
    return tags;
  }
}

function fitsIn(fileBytes: number, page: IFD): boolean {
  return EXTENTS.every(([offsets, lengths]) =>
    numbers(page, offsets).every(
      (offset, at) => offset + (numbers(page, lengths)[at] ?? 0) <= fileBytes,
    ),
  );
}

function onWhite(rgba: Uint8Array): Uint8Array {
  const view = new DataView(rgba.buffer, rgba.byteOffset);
  return new Uint8Array(rgba.length / 4).map((_, pixel) => {
    const at = pixel * 4;
    const gray = (view.getUint8(at) + 2 * view.getUint8(at + 1) + view.getUint8(at + 2)) / 4;
    return 255 - ((255 - gray) * view.getUint8(at + 3)) / 255;
  });
}
