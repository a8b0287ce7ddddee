import { basename, extname } from 'node:path';
import { create, type Font } from 'fontkit';
import { readFontFile, type Weight } from './font-files';

export type Direction = 'ltr' | 'rtl';

/** Lengths are in ems, here and below. */
export interface Glyph {
  id: number;
  width: number;
}

/** Glyphs from left to right. `y` goes up from the baseline. */
export interface Shaped {
  glyphs: (Glyph & { text: string; x: number; y: number })[];
  width: number;
}

// An open font takes a megabyte, and one text can touch hundreds of these slices. Their scripts have
// one glyph for each character, so they are closed once those are listed.
const NEEDS_NO_SHAPING = /-sans-(sc|hk|jp|kr)-/;

/** One font file at one weight. */
export class Typeface {
  readonly name: string;
  private readonly listed: Map<string, Glyph> | undefined;
  private readonly shaped = new Map<string, Shaped>();
  private opened: Font | undefined;

  constructor(
    private readonly file: string,
    private readonly weight: Weight,
  ) {
    this.name = basename(file, extname(file)).replace('wght', String(weight));
    if (NEEDS_NO_SHAPING.test(this.name)) this.listed = listGlyphs(this.read());
  }

  get font(): Font {
    return (this.opened ??= this.read());
  }

  /** A copy that is not kept. */
  read(): Font {
    const font = create(readFontFile(this.file)) as Font;
    return font.variationAxes.wght ? font.getVariation({ wght: this.weight }) : font;
  }

  has(characters: string[]): boolean {
    return characters.every(
      (each) => this.listed?.has(each) ?? this.font.hasGlyphForCodePoint(each.codePointAt(0) ?? 0),
    );
  }

  /** `text` is in one script, and in reading order. */
  shape(text: string, direction: Direction): Shaped {
    const key = direction + text;
    let shaped = this.shaped.get(key);
    if (shaped === undefined) {
      shaped = this.listed
        ? lineUp(this.listed, text, direction)
        : layOut(this.font, text, direction);
      this.shaped.set(key, shaped);
    }
    return shaped;
  }
}

function listGlyphs(font: Font): Map<string, Glyph> {
  const listed = new Map<string, Glyph>();
  for (const codePoint of font.characterSet) {
    const { id, advanceWidth } = font.glyphForCodePoint(codePoint);
    const width = advanceWidth / font.unitsPerEm;
    if (id !== 0) listed.set(String.fromCodePoint(codePoint), { id, width });
  }
  return listed;
}

function lineUp(listed: Map<string, Glyph>, text: string, direction: Direction): Shaped {
  const characters = Array.from(text);
  const shaped: Shaped = { glyphs: [], width: 0 };
  for (const character of direction === 'rtl' ? characters.reverse() : characters) {
    const glyph = listed.get(character);
    if (glyph === undefined) continue;
    shaped.glyphs.push({ ...glyph, text: character, x: shaped.width, y: 0 });
    shaped.width += glyph.width;
  }
  return shaped;
}

function layOut(font: Font, text: string, direction: Direction): Shaped {
  // fontkit gives Bengali's word-initial vowel forms to the middle of a word, which cuts its headline.
  const features = /\p{sc=Bengali}/u.test(text) ? { init: false } : undefined;
  const run = font.layout(text, features, null, null, direction);
  const em = font.unitsPerEm;
  const shaped: Shaped = { glyphs: [], width: 0 };
  for (const [index, { xAdvance, xOffset, yOffset }] of run.positions.entries()) {
    const glyph = run.glyphs[index];
    // The font was chosen for having all that is visible. It may lack a joiner or a selector.
    if (glyph === undefined || glyph.id === 0) continue;
    shaped.glyphs.push({
      id: glyph.id,
      width: glyph.advanceWidth / em,
      text: String.fromCodePoint(...glyph.codePoints),
      x: shaped.width + xOffset / em,
      y: yOffset / em,
    });
    shaped.width += xAdvance / em;
  }
  return shaped;
}
