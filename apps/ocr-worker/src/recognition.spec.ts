import { createCipheriv } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Extractor } from '@mailroom/extraction';
import { samplePdf, sampleScan } from '@mailroom/extraction/samples';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import sharp from 'sharp';
import { BUILT, readText } from './fixtures/read-text';

const SMALL = { size: [170, 50], lines: ['Invoice 4821 is due', 'on the first of March'] };
// Large enough for its way up to be found from a sample.
const LARGE = {
  size: [330, 200],
  lines: [
    'The parcel left the northern depot on Monday.',
    'Die Größe der Tür wurde für Herrn Müller geändert.',
    'Le reçu a été envoyé près de la forêt, où il fête Noël.',
    'El señor Muñoz pagó la habitación el miércoles.',
    'La città è più bella, perché lunedì sarà festa.',
    'Você receberá três cartões após a reunião.',
  ],
};

const pictureOf = ({ data, width, height }) => sharp(data, { raw: { width, height, channels: 1 } });
const scanOf = async (page) => pictureOf(await sampleScan(page, BUILT));

describe.each([
  ['a label', SMALL],
  ['a page in six languages', LARGE],
])('%s', (_, page) => {
  test('comes out right, whichever way up it lies', async () => {
    const turn = async (degrees) => {
      const turned = (await scanOf(page)).rotate(degrees).greyscale().raw();
      const { data, info } = await turned.toBuffer({ resolveWithObject: true });
      const scan = { data, width: info.width, height: info.height };
      return { size: degrees % 180 === 0 ? page.size : page.size.toReversed(), scan };
    };
    const pdf = samplePdf(await Promise.all([0, 90, 180, 270].map(turn)));

    expect(await readText('application/pdf', pdf)).toEqual(Array(4).fill(page.lines.join('\n')));
  });
});

test('a page that lies half in shadow is read whole', async () => {
  const scan = await sampleScan(LARGE, BUILT);
  const data = scan.data.map((shade, at) => shade * (1 - (0.85 * (at % scan.width)) / scan.width));
  const png = await pictureOf({ ...scan, data })
    .png()
    .toBuffer();

  expect(await readText('image/png', png)).toEqual([LARGE.lines.join('\n')]);
});

test('a lone number is text', async () => {
  const png = await (await scanOf({ size: [60, 50], lines: ['42'] })).png().toBuffer();

  expect(await readText('image/png', png)).toEqual(['42']);
});

test.each([4, 10])('a texture with a grain of %i pixels gives no text', async (grain) => {
  const side = 600 / grain;
  const steady = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
  const noise = { data: steady.update(Buffer.alloc(side ** 2)), width: side, height: side };
  const jpeg = await pictureOf(noise).resize(600).jpeg().toBuffer();

  expect(await readText('image/jpeg', jpeg)).toEqual(['']);
});

describe('languages', () => {
  const extra = mkdtempSync(join(tmpdir(), 'mailroom-languages-'));
  afterAll(() => rmSync(extra, { recursive: true }));
  const only = (language) => ({ OCR_LANGUAGES: language, OCR_LANGUAGE_DIR: extra });

  test('one that is neither built in nor in the folder is refused at startup, by name', () => {
    const start = () => new Extractor(new Settings(only('eng+deu+ell')), BUILT);

    expect(start).toThrow(ConfigurationError);
    expect(start).toThrow('no ell.traineddata');
  });

  test("the operator's folder comes first, and its damage is not blamed on the file", async () => {
    const model = readFileSync(join(BUILT, 'latin.traineddata'));
    writeFileSync(join(extra, 'good.traineddata.gz'), gzipSync(model, { level: 1 }));
    writeFileSync(join(extra, 'fra.traineddata'), 'damaged');
    const png = await (await scanOf(SMALL)).png().toBuffer();

    expect(await readText('image/png', png, only('good'))).toEqual([SMALL.lines.join('\n')]);
    await expect(readText('image/png', png, only('fra'))).rejects.toThrow('did not start');
  });
});
