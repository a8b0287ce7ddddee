import { Bytes } from '../bytes';
import { unlessDamaged } from '../activity';
import { Parts } from '../parts';
import type { Location } from './layout';
import { PdfFile, isObjectStream, valueAt } from './pdf-file';
import { stowsPlainFile } from './stowed-file';
import { Dictionary, sourceOf, type Value } from './syntax';

// A copy holds each object stream twice, once as its members, so it outgrows the original.
const MAX_COPY_BYTES = 3_000_000_000;
const FILTER_KEYS = ['Filter', 'DecodeParms'];

/** Whether the PDF is encrypted, be it with a password or with none. */
export function isEncryptedPdf(path: string): Promise<boolean> {
  return Bytes.open(path, (bytes) => PdfFile.outline(bytes).isEncrypted);
}

/**
 * Writes an unencrypted copy of a PDF that opens with no password, for a scanner. It holds every
 * object, unused and superseded ones too. False if the PDF is not of that kind, or is so damaged
 * that the copy could lack something.
 */
export function decryptPdf(path: string, outputPath: string): Promise<boolean> {
  const decrypt = async (bytes: Bytes): Promise<boolean> => {
    const pdf = await PdfFile.read(bytes);
    if (!pdf.encryption || pdf.layout.isBroken || pdf.hidesObjects) return false;
    await new Parts(() => outputPath, MAX_COPY_BYTES).write(plainCopy(pdf));
    return true;
  };
  return Bytes.open(path, (bytes) => unlessDamaged(() => decrypt(bytes), false));
}

const latin1 = (text: string): Buffer => Buffer.from(text, 'latin1');

async function* plainCopy(pdf: PdfFile): AsyncGenerator<Buffer> {
  // The last object to have a number keeps it. The others take numbers that are free.
  const latest = new Map<number, Location>();
  for (const object of pdf.objects) latest.set(object.number, object);
  let lastFree = 0;
  const freeNumber = (): number => {
    do lastFree++;
    while (latest.has(lastFree));
    return lastFree;
  };

  let position = 0;
  let size = 1;
  let table = 'xref\n0 1\n0000000000 65535 f \n';
  function* emit(chunks: Iterable<Buffer>): Generator<Buffer> {
    for (const chunk of chunks) {
      position += chunk.length;
      yield chunk;
    }
  }
  function* indirect(number: number, body: Iterable<Buffer>): Generator<Buffer> {
    table += `${number} 1\n${String(position).padStart(10, '0')} 00000 n \n`;
    size = Math.max(size, number + 1);
    yield* emit([latin1(`${number} 0 obj\n`)]);
    yield* emit(body);
    yield* emit([latin1('\nendobj\n')]);
  }

  yield* emit([latin1('%PDF-1.7\n')]);
  for (const object of pdf.objects) {
    const keepsNumber = object.number > 0 && latest.get(object.number) === object;
    yield* indirect(keepsNumber ? object.number : freeNumber(), plainBody(pdf, object));
    const { data } = object;
    const stream = data && valueAt(object);
    if (data && stream instanceof Dictionary && (await stowsPlainFile(pdf, object, stream))) {
      const filters = withoutCrypt(stream.entries.filter(([key]) => FILTER_KEYS.includes(key)));
      yield* indirect(
        freeNumber(),
        streamBody(sourceOf(filters), () => pdf.bytes.chunks(data.start, data.end)),
      );
    }
  }
  for (const { start, end } of pdf.layout.strays) {
    yield* indirect(
      freeNumber(),
      streamBody('<<>>', () => pdf.bytes.chunks(start, end)),
    );
  }
  const root = pdf.layout.trailers.flatMap((trailer) => trailer.all('Root')).at(-1);
  const trailer = `<</Size ${size} /Root ${root === undefined ? 'null' : sourceOf(root)}>>`;
  yield latin1(`${table}trailer\n${trailer}\nstartxref\n${position}\n%%EOF\n`);
}

function plainBody(pdf: PdfFile, object: Location): Iterable<Buffer> {
  const value = valueAt(object);
  const source = (plain: Value): string => sourceOf(plain, (text) => pdf.plainString(object, text));
  if (!object.data || !(value instanceof Dictionary)) {
    // ClamAV takes this key of the unused encryption dictionary for `/Encrypt`.
    return [latin1(source(value).replaceAll('/EncryptMetadata ', '/Metadata_ '))];
  }

  // The copy has its own table, and the members of object streams stand in it by themselves.
  const isStructure = value.get('Type') === 'XRef' || isObjectStream(value);
  const dropped = ['Length', 'Encrypt', ...(isStructure ? ['Type', 'First', 'N'] : [])];
  const entries = value.entries.filter(([key]) => !dropped.includes(key));
  return streamBody(source(withoutCrypt(entries)), () => pdf.decrypted(object, value));
}

/** A /Crypt filter comes first, and the copy has no encryption for it to name. */
function withoutCrypt(entries: Dictionary['entries']): Dictionary {
  const dictionary = new Dictionary(entries);
  if ([dictionary.get('Filter')].flat()[0] !== 'Crypt') return dictionary;
  return new Dictionary(
    entries.map(([key, value]) => [
      key,
      FILTER_KEYS.includes(key) ? [value].flat().slice(1) : value,
    ]),
  );
}

/** The data is made twice, since its length comes before it and it may not fit in memory. */
function* streamBody(dictionary: string, data: () => Iterable<Buffer>): Generator<Buffer> {
  let length = 0;
  for (const chunk of data()) length += chunk.length;
  yield latin1(`<</Length ${length} ${dictionary.slice('<<'.length)}\nstream\n`);
  yield* data();
  yield latin1('\nendstream');
}
