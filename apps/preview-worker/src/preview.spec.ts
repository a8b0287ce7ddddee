import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Previewer } from '@mailroom/extraction';
import { samplePdf } from '@mailroom/extraction/samples';
import { encryptedPdf } from '@mailroom/scanning';
import { FAULTS, tryHandler, useWorker } from '@mailroom/testing/worker';
import { Module } from '@nestjs/common';
import sharp from 'sharp';
import manifest from '../manifest.json';
import { Preview } from './preview';

const previewer = new Previewer(join(__dirname, '../../../dist/apps/preview-worker/sandbox'));
const preview = (content) => tryHandler(new Preview(previewer), { content });

@Module({ providers: [Preview, { provide: Previewer, useValue: previewer }] })
class BuiltSandboxModule {}

/** Its type and size, and the colours in the middles of its top left and bottom right quarters. */
async function look({ output: { contentType, bytes } }) {
  const { data, info } = await sharp(bytes)
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  const colourAt = (share) => {
    const pixel = Math.floor(info.height * share) * info.width + Math.floor(info.width * share);
    const rgb = [...data.subarray(pixel * info.channels).subarray(0, 3)];
    return { '100': 'red', '001': 'blue', '111': 'white' }[
      rgb.map((each) => Number(each > 128)).join('')
    ];
  };
  const { format } = await sharp(bytes).metadata();
  expect(contentType).toBe(`image/${format}`);
  return `${format} ${info.width}x${info.height} ${colourAt(0.25)} ${colourAt(0.75)}`;
}

const redTop = { size: [200, 400], content: '1 0 0 rg 0 200 200 200 re f' } as const;
const redLeft = (width, height, background = 'blue') => {
  const red = { width: Math.floor(width / 2), height, channels: 3, background: 'red' } as const;
  return sharp({ create: { width, height, channels: 4, background } }).composite([
    { input: { create: red }, left: 0, top: 0 },
  ]);
};

describe("a PDF's preview", () => {
  test.each([
    ['is its first page', [redTop, { size: [50, 50] }], 'png 500x1000 red white'],
    ['is turned as the page is', [{ ...redTop, entries: '/Rotate 90' }], 'png 1000x500 white red'],
    [
      'is cropped as the page is',
      [{ ...redTop, entries: '/CropBox[0 200 200 400]' }],
      'png 1000x1000 red red',
    ],
    ['has a width, however narrow the page', [{ size: [3, 14400] }], 'png 1x1000 white white'],
  ])('%s', async (_, pages, expected) => {
    expect(await look(await preview(samplePdf(pages)))).toBe(expected);
  });

  test('is a JPEG if a PNG would be large', async () => {
    const data = randomBytes(1000 * 1000).map((byte) => byte | 0xe0);
    const scanned = { size: [200, 200], scan: { width: 1000, height: 1000, data } } as const;

    expect(await look(await preview(samplePdf([scanned])))).toBe('jpeg 1000x1000 white white');
  });

  test('shows form fields and annotations', async () => {
    const square = '<</Subtype/Square/Rect[0 0 200 200]/IC[0 0 1]/F 4>>';
    const pdf = samplePdf([{ size: [200, 400], entries: `/Annots[3 0 R ${square}]` }], {
      catalog: '/AcroForm<</Fields[3 0 R]/NeedAppearances true/DA(/Helv 12 Tf)>>',
      objects: ['<</Subtype/Widget/FT/Tx/T(a)/V(x)/Rect[0 200 200 400]/MK<</BG[1 0 0]>>/F 4>>'],
    });

    expect(await look(await preview(pdf))).toBe('png 500x1000 red blue');
  });
});

describe("a picture's preview", () => {
  test.each(['png', 'jpeg', 'tiff', 'webp', 'gif', 'avif'] as const)(
    'is a small %s at its own size',
    async (format) => {
      const picture = await redLeft(80, 40).toFormat(format).toBuffer();

      expect(await look(await preview(picture))).toBe('jpeg 80x40 red blue');
    },
  );

  test('is upright, and tells nothing of the camera', async () => {
    const photo = redLeft(2000, 1000).withExif({ IFD0: { Make: 'SecretCam' } });
    const small = redLeft(80, 40).withExif({ IFD0: { Make: 'SecretCam' } });

    const turned = await preview(await photo.withMetadata({ orientation: 8 }).jpeg().toBuffer());
    const { output } = await preview(await small.jpeg().toBuffer());

    expect(await look(turned)).toBe('jpeg 500x1000 blue red');
    expect(output.bytes.includes('SecretCam')).toBe(false);
  });

  test('is at most 1,000 pixels a side, however the division rounds', async () => {
    const png = await redLeft(1188, 594).png().toBuffer();

    expect(await look(await preview(png))).toBe('jpeg 1000x500 red blue');
  });

  test('has white where the picture is transparent', async () => {
    const png = await redLeft(80, 40, '#00000000').png().toBuffer();

    expect(await look(await preview(png))).toBe('jpeg 80x40 red white');
  });
});

test.each([
  ['encrypted', () => encryptedPdf()],
  ['corrupt', () => samplePdf([redTop]).subarray(0, 200)],
  ['corrupt', async () => (await redLeft(800, 400).png().toBuffer()).subarray(0, 200)],
])('a file that is %s is skipped as such', async (reason, build) => {
  expect(await preview(await build())).toEqual({ outcome: 'skipped', reason });
});

test.each([
  ['text/plain', 10, 'unsupported_type'],
  ['application/pdf', 250_000_001, 'too_large'],
])('%s of %i bytes is refused with no sandbox', async (contentType, size, reason) => {
  const file = { contentType, size, open: () => Promise.reject(new Error('It was read.')) };

  const refusal = await new Previewer('/no/program').draw(file, new AbortController().signal);

  expect(refusal).toMatchObject({ status: 'refused', reason });
});

describe('on real servers, under its own credentials', () => {
  const worker = useWorker(manifest, BuiltSandboxModule, Preview);

  test.each(FAULTS)('it stores the same image after a %s', async (fault) => {
    const outcome = await worker.run({ content: samplePdf([redTop]) }, fault);

    expect(await look(outcome)).toBe('png 500x1000 red white');
  });
});
