import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { create, type Font } from 'fontkit';

const FILES = {
  regular: 'DejaVuSansCondensed.ttf',
  bold: 'DejaVuSansCondensed-Bold.ttf',
  mono: 'DejaVuSansMono.ttf',
};

export type Face = keyof typeof FILES;
export type Fonts = Record<Face, { bytes: Buffer; font: Font }>;

let fonts: Fonts | undefined;

export function loadFonts(): Fonts {
  return (fonts ??= { regular: load('regular'), bold: load('bold'), mono: load('mono') });
}

// A built app has them beside it, by `shippedFiles`. From source, they are in their package.
function load(face: Face): Fonts[Face] {
  const path = `dejavu-fonts-ttf/ttf/${FILES[face]}`;
  const shipped = join(__dirname, 'fonts', FILES[face]);
  const bytes = readFileSync(
    existsSync(shipped) ? shipped : createRequire(__filename).resolve(path),
  );
  return { bytes, font: create(bytes) as Font };
}
