import { createHash } from 'node:crypto';
import { areaOf, around, contains, type Box } from './box';
import type { PdfPage } from './document';
import { sizeOf } from './draw';
import type { Handle } from './pdfium';
import { middleOf, type Run } from './runs';

const TYPE = { text: 1, path: 2, image: 3, form: 5 };
// In square points: a line of a few words. What is smaller is an icon.
const SMALLEST_PICTURE = 1500;
// A scan often has a little real text on it: a page number, a stamp, the scanner's own line.
const STAMP_GLYPHS = 200;
// A letter's outline has some twenty segments, and a table's cell has five.
const OUTLINE_SEGMENTS = { each: 9, all: 300 };

type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

interface Picture {
  object: Handle;
  box: Box;
  /** How many texts are drawn before it. */
  textsBelow: number;
}

/** What a page draws, at any depth. */
export interface Contents {
  texts: Handle[];
  pictures: Picture[];
  paths: Handle[];
}

/** A part of a page that may show words that its text layer lacks. */
export interface Artwork {
  /** None for the whole page. */
  region?: Box;
  /** The same wherever the same pictures come again, as a letterhead does. */
  identify?(): string;
}

export function listContents({ pdfium, handle }: PdfPage): Contents {
  const { memory } = pdfium;
  const contents: Contents = { texts: [], pictures: [], paths: [] };
  const visit = (object: Handle, outer: readonly Matrix[]): void => {
    const type = pdfium.FPDFPageObj_GetType(object);
    if (type === TYPE.text) contents.texts.push(object);
    if (type === TYPE.path) contents.paths.push(object);
    if (type !== TYPE.image && type !== TYPE.form) return;

    pdfium.FPDFPageObj_GetMatrix(object, memory.out);
    const float = (index: number): number => memory.float(index);
    const matrices = [
      [float(0), float(1), float(2), float(3), float(4), float(5)] as const,
      ...outer,
    ];
    if (type === TYPE.image) {
      contents.pictures.push({ object, box: boxOf(matrices), textsBelow: contents.texts.length });
      return;
    }
    for (let at = 0, count = pdfium.FPDFFormObj_CountObjects(object); at < count; at++) {
      visit(pdfium.FPDFFormObj_GetObject(object, at), matrices);
    }
  };
  for (let at = 0, count = pdfium.FPDFPage_CountObjects(handle); at < count; at++) {
    visit(pdfium.FPDFPage_GetObject(handle, at), []);
  }
  return contents;
}

export function findArtwork(
  page: PdfPage,
  { texts, pictures, paths }: Contents,
  runs: readonly Run[],
): Artwork | undefined {
  const { pdfium } = page;
  if (runs.length === 0) return pictures.length + paths.length > 0 ? {} : undefined;
  if (glyphCount(runs) < STAMP_GLYPHS && hasOutlinedText(page, paths)) return {};
  if (pictures.reduce((sum, { box }) => sum + areaOf(box), 0) < SMALLEST_PICTURE) return undefined;

  // A scan that was read before has its words invisible, or under the picture.
  const region = around(pictures.map(({ box }) => box));
  const [across, down] = sizeOf(page);
  const cover = pictures.findLast(({ box }) => areaOf(box) > 0.8 * across * down);
  const covered = new Set(texts.slice(0, cover?.textsBelow ?? 0));
  const transcript = runs.filter(
    (run) =>
      (run.isInvisible || covered.has(run.object)) &&
      run.glyphs.some((glyph) => contains(region, ...middleOf(run, glyph))),
  );
  if (glyphCount(transcript) >= STAMP_GLYPHS) return undefined;

  const identify = (): string => {
    const hash = createHash('sha256');
    for (const { object, box } of pictures) {
      hash.update(JSON.stringify(box));
      hash.update(
        pdfium.memory.bytes((...buffer) => pdfium.FPDFImageObj_GetImageDataRaw(object, ...buffer)),
      );
    }
    return hash.digest('hex');
  };
  // A scanner may keep all of a page's text in a mask, which a picture's own bytes leave out.
  const mayBeScan = cover !== undefined && glyphCount(runs) < STAMP_GLYPHS;
  return mayBeScan ? { region } : { region, identify };
}

function hasOutlinedText({ pdfium }: PdfPage, paths: readonly Handle[]): boolean {
  const segments = paths
    .map((path) => pdfium.FPDFPath_CountSegments(path))
    .filter((count) => count >= OUTLINE_SEGMENTS.each);
  return segments.reduce((sum, count) => sum + count, 0) >= OUTLINE_SEGMENTS.all;
}

/** A picture fills the unit square, which its own matrix and those of its forms put on the page. */
function boxOf(matrices: readonly Matrix[]): Box {
  const corner = (x: number, y: number): Box => {
    for (const [a, b, c, d, e, f] of matrices) [x, y] = [a * x + c * y + e, b * x + d * y + f];
    return { left: x, right: x, bottom: y, top: y };
  };
  return around([corner(0, 0), corner(0, 1), corner(1, 0), corner(1, 1)]);
}

function glyphCount(runs: readonly Run[]): number {
  return runs.reduce((sum, { glyphs }) => sum + glyphs.length, 0);
}
