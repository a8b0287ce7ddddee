import {
  DEJAVU,
  EMOJI,
  FAMILIES,
  JAPANESE,
  KOREAN,
  type Face,
  type Family,
  type Weight,
} from './font-files';
import { Typeface } from './typeface';

const OF_NO_ONE_SCRIPT = /^[\p{sc=Common}\p{sc=Inherited}]/u;
const AS_EMOJI = /\p{Emoji_Presentation}|\p{Emoji}\uFE0F|\u20E3/u;
const NEEDS_NO_GLYPH = /[\p{Join_Control}\p{Variation_Selector}\u{E0020}-\u{E007F}]/gu;

/**
 * The fonts of one PDF, each opened when its text first needs it. They are not shared between PDFs:
 * fontkit remembers what it has shaped, which would make one report's bytes depend on another's.
 */
export class Fonts {
  private readonly opened = new Map<string, Typeface>();

  base(face: Face): Typeface {
    return this.open(DEJAVU[face], 400);
  }

  /** For one paragraph, gives each cluster in turn a font that has all of it, if any does. */
  chooser(paragraph: string, face: Face): (cluster: string) => Typeface | undefined {
    const weight = face === 'bold' ? 700 : 400;
    const regional = regionalFamilies(paragraph);
    // Punctuation that scripts share, such as a danda, is drawn like the word before it.
    let previous: Family[] = [];

    return (cluster) => {
      const needed = Array.from(cluster.replace(NEEDS_NO_GLYPH, ''));
      const search = (families: Family[]): Typeface | undefined => {
        for (const family of families) {
          const fonts = family
            .filesFor(needed[0] ?? '', weight)
            .map((file) => this.open(file, weight))
            .filter((font) => font.has(needed));
          // Several slices hold the parts of an emoji sequence, and only one joins them.
          const [best] = fonts.sort(
            (a, b) => a.shape(cluster, 'ltr').width - b.shape(cluster, 'ltr').width,
          );
          if (best !== undefined) return best;
        }
        return undefined;
      };
      const inDejaVu = (): Typeface | undefined =>
        [this.base(face), this.base('regular')].find((font) => font.has(needed));

      const families = [...regional, ...FAMILIES];
      if (OF_NO_ONE_SCRIPT.test(cluster)) {
        const first = AS_EMOJI.test(cluster) ? [EMOJI] : serving(previous, cluster);
        return search(first) ?? inDejaVu() ?? search(families);
      }
      previous = serving(families, cluster);
      return search(previous) ?? inDejaVu() ?? search(families);
    };
  }

  private open(file: string, weight: Weight): Typeface {
    const key = `${file} ${weight}`;
    const font = this.opened.get(key) ?? new Typeface(file, weight);
    this.opened.set(key, font);
    return font;
  }
}

function serving(families: Family[], cluster: string): Family[] {
  return families.filter(({ serves }) => serves.test(cluster));
}

/** Han characters have regional forms. Kana or Hangul beside them tell which. */
function regionalFamilies(paragraph: string): Family[] {
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(paragraph)) return [JAPANESE];
  return /\p{sc=Hangul}/u.test(paragraph) ? [KOREAN] : [];
}
