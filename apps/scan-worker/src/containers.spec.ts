import { createCipheriv } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Inspector } from '@mailroom/inspection';
import {
  SAVED_TYPES,
  compoundFileWith,
  docxWith,
  emailWith,
  pdfWith,
  savedFile,
} from '@mailroom/inspection/test-documents';
import { CLAMAV_TEST_FILES, startClamd } from '@mailroom/local-services';
import { withScratchFolder } from '@mailroom/sandbox';
import { encryptedPdf, encryptedZip, packingCanaries, zip } from '@mailroom/scanning';
import { BUILT_PROGRAM, judgeWith } from './fixtures/judge';
import { pack } from './fixtures/pack';

const UNREADABLE = 'unreadable_container';
const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
// Known only by its digest, so that nothing finds it without unpacking it whole.
const MALWARE = readFileSync(join(CLAMAV_TEST_FILES, 'clam.exe'));
const LETTER = Buffer.from('The harbour office ships on Monday.\n'.repeat(50));
const CANARIES = Object.fromEntries(packingCanaries());
// The canary, with the signature of its gzip stream spoiled.
const ORDINARY_COMPOUND = Buffer.from(CANARIES.Compound);
ORDINARY_COMPOUND.write('blank', ORDINARY_COMPOUND.indexOf('1f8b08', 0, 'hex'));
const noise = (size) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(size));
const joined = (...pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));

const directory = mkdtempSync(join(tmpdir(), 'mailroom-containers-'));
let clamd, judge, lzmaZip;
const wordFor = async (content, name?) => (await judge(content, name)).word;

beforeAll(async () => {
  clamd = await startClamd({ directory: join(directory, 'shipped') });
  judge = await judgeWith({ CLAMD_URL: clamd.url });
  lzmaZip = await pack('-tzip -mm=LZMA', MALWARE);
});
afterAll(async () => {
  await clamd.stop();
  rmSync(directory, { recursive: true });
});

test.each(Object.entries(SAVED_TYPES))('%s from LibreOffice is clean', async (name, type) => {
  expect(await judge(savedFile(name), name)).toMatchObject({ word: 'clean', contentType: type });
});

test('an Outlook message is clean', async () => {
  const message = compoundFileWith({ '__properties_version1.0': Buffer.alloc(32) });

  expect(await judge(message)).toMatchObject({
    word: 'clean',
    contentType: 'application/vnd.ms-outlook',
  });
});

describe('a container that clamd cannot open', () => {
  test.each(['-tzip -mm=LZMA', '-tzip -mm=PPMd', '-t7z -m0=Deflate', '-t7z -m0=BZip2'])(
    'is unreadable when made with %s',
    async (switches) => {
      expect(await wordFor(await pack(switches, MALWARE))).toBe(UNREADABLE);
    },
  );

  test.each(['zstd', 'lzma', 'Z', 'wim'])('is unreadable as %s', async (format) => {
    expect(await wordFor(CANARIES[format])).toBe(UNREADABLE);
  });

  test('is unreadable in a format that nothing here opens', async () => {
    expect(await wordFor(joined([0x04, 0x22, 0x4d, 0x18], noise(100)))).toBe(UNREADABLE);
  });

  test.each([
    ['in a zip in a gzip', () => gzipSync(zip({ inner: lzmaZip }))],
    ['in a Word file', () => docxWith({ members: { 'word/embeddings/a.bin': lzmaZip } })],
    ['attached to a PDF', () => pdfWith({ attachment: lzmaZip })],
    ['attached to an email', () => emailWith({ 'a.zip': lzmaZip })],
    ['after a program', () => joined('MZ', noise(5000), lzmaZip)],
    ['after a readable zip', () => joined(zip({ LETTER }), lzmaZip)],
    ['at the end of a file too large to keep', () => joined(noise(5_000_000), lzmaZip)],
  ])('is unreadable %s', async (_, content) => {
    expect(await wordFor(content())).toBe(UNREADABLE);
  });

  test('is unreadable when it is cut short, at any depth', async () => {
    const cutZip = zip({ noise: noise(5000), MALWARE }).subarray(0, 4000);
    const cutSevenZip = (await pack('-t7z', MALWARE)).subarray(0, 200);
    for (const content of [
      cutZip,
      cutSevenZip,
      zip({ inner: gzipSync(noise(999)).subarray(0, 500) }),
    ]) {
      expect(await wordFor(content)).toBe(UNREADABLE);
    }
  });

  test('is unreadable as a later part of a split archive', async () => {
    const directoryEnd = Buffer.from(`504b050603000300${'00'.repeat(14)}`, 'hex');
    expect(await wordFor(joined(noise(999), directoryEnd))).toBe(UNREADABLE);
    expect(await wordFor(noise(999), 'backup.7z.002')).toBe(UNREADABLE);
  });

  test('is whatever this clamd does not prove that it reads', async () => {
    const config = { ScanOLE2: 'no' };
    const narrow = await startClamd({ directory: join(directory, 'narrow'), config });
    try {
      const judgeNarrowly = await judgeWith({ CLAMD_URL: narrow.url });
      expect(await wordFor(CANARIES.Compound)).toBe('malicious');
      expect((await judgeNarrowly(CANARIES.Compound)).word).toBe(UNREADABLE);
    } finally {
      await narrow.stop();
    }
  });

  test('is encrypted if it is an OpenDocument file with a password', async () => {
    const manifest = Buffer.from('<manifest:file-entry><manifest:encryption-data/>');
    const locked = zip({ 'META-INF/manifest.xml': manifest, 'content.xml': noise(99) });
    expect(await wordFor(locked)).toBe('encrypted');
  });
});

test('malware is found where clamd opens a format but passes over a part of it', async () => {
  const halves = [
    await pack('-tbzip2', MALWARE.subarray(0, 300)),
    await pack('-tbzip2', MALWARE.subarray(300)),
  ];

  expect(await wordFor(joined(...halves))).toBe('malicious');
  expect(await wordFor(joined(zip({ MALWARE }), zip({ noise: noise(300_000) })))).toBe('malicious');
});

test.each([
  [
    'a zip of documents',
    () => zip({ 'a.docx': docxWith(), 'b.pdf': pdfWith(), 'c.txt': Buffer.alloc(0) }),
  ],
  ['an older Office file whose last sector is short', () => ORDINARY_COMPOUND.subarray(0, -10)],
  ['an empty zip', () => zip({})],
  ['a 7z', () => pack('-t7z', LETTER)],
  [
    'a tar.gz padded to a whole block',
    async () => joined(gzipSync(await pack('-ttar', LETTER)), Buffer.alloc(512)),
  ],
  ['a PDF with an attachment', () => pdfWith({ attachment: zip({ noise: noise(200_000) }) })],
  ['an email with a Word file', () => emailWith({ 'a.docx': docxWith() })],
  ['noise that begins like an ARJ archive', () => joined([0x60, 0xea, 0x30, 0, 0x22], noise(999))],
])('%s stays clean', async (_, content) => {
  expect(await wordFor(await content())).toBe('clean');
});

test('a file that is no container never starts the sandbox', async () => {
  const withoutProgram = await judgeWith({ CLAMD_URL: clamd.url }, join(directory, 'missing'));

  expect((await withoutProgram(noise(5_000_000))).word).toBe('clean');
  expect(await withoutProgram(LETTER)).toMatchObject({ word: 'clean', contentType: 'text/plain' });
  await expect(withoutProgram(zip({ LETTER }))).rejects.toThrow('missing');
});

describe('a PDF that opens with no password', () => {
  const unlocked = (attachment?) => pdfWith({ password: '', attachment });

  test('is clean, in an archive too', async () => {
    expect(await wordFor(unlocked())).toBe('clean');
    expect(await wordFor(zip({ 'signed.pdf': unlocked() }))).toBe('clean');
  });

  test('hides nothing', async () => {
    expect(await wordFor(unlocked(MALWARE))).toBe('malicious');
    expect(await wordFor(unlocked(lzmaZip))).toBe(UNREADABLE);
    expect(await wordFor(unlocked(encryptedZip({ MALWARE })))).toBe('encrypted');
  });

  test('does not excuse its neighbour that needs one', async () => {
    expect(await wordFor(zip({ 'a.pdf': unlocked(), 'b.pdf': encryptedPdf() }))).toBe('encrypted');
  });
});

test('the type is told from the whole file, whatever the verdict', async () => {
  const typeOf = async (content) => (await judge(content)).contentType;

  expect(await typeOf(joined('\r\n', pdfWith()))).toBe('application/pdf');
  expect(await typeOf(docxWith({ members: { 'word/media/a.png': noise(400_000) } }))).toBe(DOCX);
  expect(await typeOf(docxWith({ members: { 'word/a.exe': MALWARE } }))).toBe(DOCX);
  expect(await typeOf(zip({ 'plan.docx': docxWith() }))).toBe('application/zip');
});

test.each([
  ['a Word file', docxWith(), false],
  ['a zip of letters', zip({ 'a.txt': LETTER }), false],
  ['a Word file with a macro', docxWith({ macro: true }), true],
  ['a zip of a PDF with a script', zip({ 'a.pdf': pdfWith({ script: 'app.alert(1)' }) }), true],
  ['a zip of a batch file', zip({ 'run.bat': LETTER }), true],
])('when asked, it tells whether %s is active', async (_, content, activeContent) => {
  expect(await judge(content, 'upload', true)).toMatchObject({ word: 'clean', activeContent });
});

test('each canary is packed as its name says', async () => {
  const { signal } = new AbortController();
  const inspection = await withScratchFolder((folder) => {
    const request = { folder, name: 'all.zip', unpack: true, examine: false };
    return new Inspector(BUILT_PROGRAM).inspect([zip(CANARIES)], request, signal);
  });

  expect(inspection.obstacle).toBeNull();
  expect(inspection.packings.sort()).toEqual(Object.keys(CANARIES).sort());
});
