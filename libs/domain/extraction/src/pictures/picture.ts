import {
  AlphaAction,
  ColorSpace,
  FilterType,
  MagickColors,
  MagickFormat,
  MagickGeometry,
  MagickImage,
  MagickImageCollection,
  MagickReadSettings,
  type IMagickImage,
} from '@imagemagick/magick-wasm';
import { Refusal, type Allowance } from '@mailroom/sandbox/child';
import type { Bitmap } from '../reader';
import { refusing, startMagick } from './magick';
import { holdsItsTiles } from './tiff-tiles';

// A4 at 500 dpi. More adds time, and no letters.
const OCR_PIXELS = 25_000_000;
// Tesseract takes nothing longer.
const OCR_SIDE = 32_000;
const TIFFS: MagickFormat[] = [MagickFormat.Tiff, MagickFormat.Tiff64];
// libjpeg only warns of it, and fills the rest with grey.
const CUT_SHORT = /premature end of data segment/i;

interface Frame {
  index: number;
  width: number;
  height: number;
}

/** A PNG, JPEG, TIFF, WebP, HEIC, AVIF, GIF or BMP. Only a TIFF has more than one page. */
export class Picture {
  private constructor(
    private readonly bytes: Uint8Array,
    private readonly frames: Frame[],
  ) {}

  /** Checks the limits, and decodes nothing. */
  static async open(bytes: Uint8Array, allowance: Allowance): Promise<Picture> {
    await startMagick();
    const frames = refusing(() => listFrames(bytes));
    allowance.checkPages(frames.length);
    for (const { width, height } of frames) allowance.checkPixels(width, height);
    return new Picture(bytes, frames);
  }

  get pageCount(): number {
    return this.frames.length;
  }

  /** A page, from 0, as OCR wants it. */
  bitmap(page = 0): Bitmap {
    return this.draw(page, { pixels: OCR_PIXELS, side: OCR_SIDE }, (image) => {
      image.grayscale();
      const { width, height } = image;
      const data = image.getPixels((pixels) => pixels.toByteArray(0, 0, width, height, 'R'));
      if (data === null) throw new Refusal('corrupt');
      return { width, height, data };
    });
  }

  /** Lends a page as a viewer shows it: upright, on white, without metadata, and at most that size. */
  draw<Result>(
    page: number,
    most: { pixels?: number; side: number },
    use: (image: IMagickImage) => Result,
  ): Result {
    const frame = this.frames[page];
    if (frame === undefined) throw new Refusal('corrupt');
    const shrinkage = ({ width, height }: Omit<Frame, 'index'>): number =>
      Math.min(
        1,
        // By a whole factor, which a JPEG's decoder can apply.
        1 / Math.ceil(Math.sqrt((width * height) / (most.pixels ?? Infinity))),
        most.side / Math.max(width, height),
      );
    const shrunk = (size: Omit<Frame, 'index'>): MagickGeometry => {
      const side = (length: number): number => Math.ceil(length * shrinkage(size));
      return new MagickGeometry(`${side(size.width)}x${side(size.height)}!`);
    };

    const settings = settingsFor(frame.index);
    // A JPEG can be decoded straight to a smaller size, in a fraction of the memory.
    if (shrinkage(frame) < 1) settings.setDefine('jpeg:size', shrunk(frame).toString());

    const image = MagickImage.create();
    try {
      return refusing(() => {
        image.onWarning = ({ error }) => {
          const isCut = [error, ...error.relatedErrors].some(({ message }) =>
            CUT_SHORT.test(message),
          );
          if (isCut) throw new Refusal('corrupt');
        };
        image.read(this.bytes, settings);
        if (shrinkage(image) < 1) image.resize(shrunk(image), FilterType.Triangle);
        image.autoOrient();
        image.strip();
        if (image.colorSpace !== ColorSpace.Gray) image.colorSpace = ColorSpace.sRGB;
        image.backgroundColor = MagickColors.White;
        if (image.hasAlpha) image.alpha(AlphaAction.Remove);
        return use(image);
      });
    } finally {
      image.dispose();
    }
  }
}

function settingsFor(frameIndex: number): MagickReadSettings {
  const settings = new MagickReadSettings({ frameIndex, frameCount: 1 });
  // Many programs leave that field of the header at zero.
  settings.setDefine('bmp:ignore-filesize', 'true');
  return settings;
}

function listFrames(bytes: Uint8Array): Frame[] {
  const images = MagickImageCollection.create();
  try {
    images.ping(bytes, settingsFor(0));
    if (images.some(({ format }) => TIFFS.includes(format))) {
      images.ping(bytes);
      if (!holdsItsTiles(bytes, images.length)) throw new Refusal('corrupt');
    }
    return [...images].flatMap((image, index) => {
      const isThumbnail = index > 0 && image.getAttribute('tiff:subfiletype') === 'REDUCEDIMAGE';
      return isThumbnail ? [] : { index, width: image.width, height: image.height };
    });
  } finally {
    images.dispose();
  }
}
