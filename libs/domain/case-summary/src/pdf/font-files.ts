// Which fonts there are, and where. Each Noto family is a Fontsource package, cut into slices.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';

export const DEJAVU = {
  regular: 'dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf',
  bold: 'dejavu-fonts-ttf/ttf/DejaVuSansCondensed-Bold.ttf',
  mono: 'dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf',
};

export type Face = keyof typeof DEJAVU;
export type Weight = 400 | 700;

interface Slice {
  name: string;
  holds: RegExp;
}

export class Family {
  /** Matches text that starts with a character which this family's scripts use. */
  readonly serves: RegExp;
  private slices: Slice[] | undefined;

  constructor(
    private readonly folder: string,
    scripts: string[],
  ) {
    const classes = scripts.map((script) => `\\p{scx=${script}}`);
    this.serves = new RegExp(`^[${classes.join('')}]`, 'u');
  }

  /** The files that may hold a character, found without opening any. */
  filesFor(character: string, weight: Weight): string[] {
    this.slices ??= this.readSlices();
    const stem = `${this.folder}/files/${basename(this.folder)}`;
    return this.slices
      .filter(({ holds }) => holds.test(character))
      .flatMap(({ name }) => {
        // A variable font has every weight, and some families have no bold.
        // From a WOFF2 font that is not variable, fontkit makes subsets whose glyphs are blank.
        const endings = ['wght-normal.woff2', `${weight}-normal.woff`, '400-normal.woff'];
        const files = endings.map((ending) => `${stem}-${name}-${ending}`);
        return files.find((file) => locate(file) !== undefined) ?? [];
      });
  }

  // A family has one slice named for its script, or many numbered ones. The rest are Latin and such.
  private readSlices(): Slice[] {
    const json = readFontFile(`${this.folder}/unicode.json`).toString();
    const all = Object.entries(JSON.parse(json) as Record<string, string>);
    const named = all.filter(([name]) => this.folder.endsWith(`-${name}`));
    const chosen = named.length > 0 ? named : all.filter(([name]) => name.startsWith('['));
    return chosen.map(([name, ranges]) => ({
      name: name.replace(/[[\]]/g, ''),
      holds: new RegExp(`[${ranges.replace(/(?:U\+)?([\da-f]+),?/gi, '\\u{$1}')}]`, 'u'),
    }));
  }
}

const variable = (name: string, ...scripts: string[]): Family =>
  new Family(`@fontsource-variable/noto-${name}`, scripts);
const fixed = (name: string, ...scripts: string[]): Family =>
  new Family(`@fontsource/noto-${name}`, scripts);

export const EMOJI = variable('emoji');
export const JAPANESE = variable('sans-jp', 'Han', 'Hiragana', 'Katakana');
export const KOREAN = variable('sans-kr', 'Han', 'Hangul');

/** In order of preference, for a character that several hold. */
export const FAMILIES = [
  variable('sans-sc', 'Han', 'Bopomofo'),
  variable('sans-hk', 'Han', 'Bopomofo'),
  JAPANESE,
  KOREAN,
  variable('sans-arabic', 'Arabic'),
  variable('sans-hebrew', 'Hebrew'),
  variable('sans-devanagari', 'Devanagari'),
  variable('sans-bengali', 'Bengali'),
  variable('sans-ethiopic', 'Ethiopic'),
  variable('sans-gujarati', 'Gujarati'),
  variable('sans-gurmukhi', 'Gurmukhi'),
  variable('sans-kannada', 'Kannada'),
  variable('sans-khmer', 'Khmer'),
  variable('sans-lao', 'Lao'),
  variable('sans-malayalam', 'Malayalam'),
  variable('sans-oriya', 'Oriya'),
  variable('sans-sinhala', 'Sinhala'),
  variable('sans-tamil', 'Tamil'),
  variable('sans-telugu', 'Telugu'),
  variable('sans-thaana', 'Thaana'),
  variable('sans-thai', 'Thai'),
  variable('serif-tibetan', 'Tibetan'),
  fixed('sans-adlam', 'Adlam'),
  fixed('sans-canadian-aboriginal', 'Canadian_Aboriginal'),
  fixed('sans-cherokee', 'Cherokee'),
  fixed('sans-meetei-mayek', 'Meetei_Mayek'),
  fixed('sans-mongolian', 'Mongolian'),
  fixed('sans-myanmar', 'Myanmar'),
  fixed('sans-nko', 'Nko'),
  fixed('sans-ol-chiki', 'Ol_Chiki'),
  fixed('sans-syriac', 'Syriac'),
  fixed('sans-tifinagh', 'Tifinagh'),
  fixed('sans-vai', 'Vai'),
  fixed('sans-yi', 'Yi'),
  EMOJI,
];

export function readFontFile(file: string): Buffer {
  const path = locate(file);
  if (path === undefined) throw new Error(`The font file ${file} is missing. Build the app again.`);
  return readFileSync(path);
}

const located = new Map<string, string | undefined>();

// A built app has them beside it, by `shippedFiles`. From source, they are in their packages.
function locate(file: string): string | undefined {
  if (!located.has(file)) {
    const shipped = join(__dirname, 'fonts');
    const folders = existsSync(shipped) ? [shipped] : createRequire(__filename).resolve.paths(file);
    located.set(file, folders?.map((folder) => join(folder, file)).find(existsSync));
  }
  return located.get(file);
}
