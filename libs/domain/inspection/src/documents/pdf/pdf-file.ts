import { Refusal } from '@mailroom/sandbox/child';
import { Bytes, firstBytes, type Chunks } from '../bytes';
import { Damaged, rethrowUnlessDamage, unlessDamaged } from '../activity';
import { identity } from './ciphers';
import { Effort } from './effort';
import { Encryption } from './encryption';
import { decode } from './filters';
import { layoutOf, type Layout, type Location } from './layout';
import { Dictionary, Parser, Reference, sourceOf, type Value } from './syntax';

const MAX_OBJECT_STREAM_BYTES = 300_000_000;
const MAX_FILTERS = 8;
const MAX_SETTINGS_VALUES = 1000;

export const valueAt = ({ bytes, at }: Location): Value => new Parser(bytes, at).value();

/** Readers ask for these two keys, and not all for the type. */
export const isObjectStream = (stream: Dictionary): boolean =>
  stream.get('First') !== undefined && stream.get('N') !== undefined;

/** Every object of a PDF: used or not, superseded or not, in an object stream or not. */
export class PdfFile {
  readonly layout: Layout;
  readonly objects: Location[] = [];
  readonly isEncrypted: boolean;
  /** Undefined if the file is not encrypted, or is locked. */
  readonly encryption?: Encryption;
  /** An object stream could not be read to its end. */
  hidesObjects = false;
  private readonly byNumber = new Map<number, Location[]>();
  private objectStreamBytes = 0;

  private constructor(readonly bytes: Bytes) {
    this.layout = layoutOf(bytes);
    for (const object of this.layout.objects) this.add(object);
    const trailers = this.layout.trailers.filter((trailer) =>
      trailer
        .all('Encrypt')
        .some((value) => value instanceof Reference || value instanceof Dictionary),
    );
    this.isEncrypted = trailers.length > 0;
    if (this.isEncrypted) this.encryption = this.unlock(trailers);
  }

  /** Without the members of object streams. */
  static outline(bytes: Bytes): PdfFile {
    return new PdfFile(bytes);
  }

  static async read(bytes: Bytes): Promise<PdfFile> {
    const pdf = new PdfFile(bytes);
    if (pdf.isLocked) return pdf;
    for (const object of pdf.layout.objects) {
      const value = object.data && valueAt(object);
      if (!(value instanceof Dictionary) || !isObjectStream(value)) continue;
      if (!(await unlessDamaged(() => pdf.addMembers(object, value), false)))
        pdf.hidesObjects = true;
    }
    return pdf;
  }

  /** It needs a password. */
  get isLocked(): boolean {
    return this.isEncrypted && !this.encryption;
  }

  /** Every object that has had the number. */
  locate({ number }: Reference): readonly Location[] {
    return this.byNumber.get(number) ?? [];
  }

  /** All that a reader could take the value to be. */
  meanings(value: Value | undefined): Value[] {
    if (value instanceof Reference) return this.locate(value).map(valueAt);
    return value === undefined ? [] : [value];
  }

  /** The strings of an object stream are encrypted with it, and not again. */
  plainString(object: Location, text: Buffer): Buffer {
    if (!this.encryption || object.bytes !== this.bytes) return text;
    return this.encryption.decryptString(object, text);
  }

  /** A stream's data, with its filters still applied. */
  *decrypted(object: Location, stream: Dictionary): Generator<Buffer> {
    if (!object.data) return;
    let decipher = identity;
    if (this.encryption) {
      const crypt = this.filtersOf(stream).find(({ name }) => name === 'Crypt');
      const cryptFilter = crypt && (this.setting(crypt.parameters, 'Name') ?? 'Identity');
      decipher = this.encryption.streamDecipher(object, stream.get('Type'), cryptFilter);
    }
    for (const chunk of this.bytes.chunks(object.data.start, object.data.end)) {
      yield decipher.update(chunk);
    }
    yield decipher.final();
  }

  decoded(object: Location, stream: Dictionary, data = this.decrypted(object, stream)): Chunks {
    if (object.data?.end === this.bytes.size) throw new Damaged('A stream is cut short.');
    if (object.data?.start === object.data?.end) return [];
    return this.filtersOf(stream).reduce<Chunks>(
      (chunks, { name, parameters }) =>
        decode(chunks, name, (key) => {
          const value = this.setting(parameters, key);
          return typeof value === 'number' ? value : undefined;
        }),
      data,
    );
  }

  private filtersOf(stream: Dictionary): { name: string; parameters?: Value }[] {
    const list = (key: string): Value[] => [this.setting(stream, key) ?? []].flat();
    const names = list('Filter').filter((name) => typeof name === 'string');
    if (names.length > MAX_FILTERS) throw new Damaged('A stream has too many filters.');
    const parameters = [...list('DecodeParms'), ...list('DP')];
    return names.map((name, index) => ({ name, parameters: parameters[index] }));
  }

  /** An entry that decides how bytes are read, and so must have just one meaning. */
  private setting(dictionary: Value | undefined, key: string): Value | undefined {
    if (!(dictionary instanceof Dictionary)) return undefined;
    let valuesLeft = MAX_SETTINGS_VALUES;
    const only = (candidates: Value[]): Value => {
      const [first, ...others] = candidates.map(direct);
      if (first === undefined || others.some((other) => sourceOf(other) !== sourceOf(first))) {
        throw new Damaged(`${key} has no single meaning.`);
      }
      return first;
    };
    const direct = (value: Value): Value => {
      if (valuesLeft-- < 0) throw new Damaged(`${key} has no end.`);
      if (value instanceof Reference) return only(this.meanings(value));
      if (Array.isArray(value)) return value.map(direct);
      if (!(value instanceof Dictionary)) return value;
      return new Dictionary(value.entries.map(([name, entry]) => [name, direct(entry)]));
    };
    const candidates = dictionary.all(key);
    return candidates.length > 0 ? only(candidates) : undefined;
  }

  /** Trailers that disagree could show a reader one file and this code another. */
  private unlock(trailers: Dictionary[]): Encryption | undefined {
    try {
      const every = new Dictionary(trailers.flatMap((trailer) => trailer.entries));
      const settings = this.setting(every, 'Encrypt');
      const ids = trailers.flatMap(
        (trailer) => [this.setting(trailer, 'ID') ?? []].flat()[0] ?? [],
      );
      const id = this.setting(new Dictionary(ids.map((first) => ['ID', first])), 'ID');
      if (!(settings instanceof Dictionary)) return undefined;
      return Encryption.open(settings, Buffer.isBuffer(id) ? id : Buffer.alloc(0));
    } catch (error) {
      rethrowUnlessDamage(error);
      return undefined;
    }
  }

  private add(object: Location): void {
    this.objects.push(object);
    const namesakes = this.byNumber.get(object.number);
    if (namesakes) namesakes.push(object);
    else this.byNumber.set(object.number, [object]);
  }

  /** Whether the members that the stream lists are all that it holds. */
  private async addMembers(object: Location, stream: Dictionary): Promise<boolean> {
    const room = MAX_OBJECT_STREAM_BYTES - this.objectStreamBytes;
    const bytes = Bytes.of(await firstBytes(this.decoded(object, stream), room + 1));
    if (bytes.size > room) throw new Refusal('limits_exceeded');
    this.objectStreamBytes += bytes.size;

    const first = this.setting(stream, 'First');
    if (typeof first !== 'number') return false;
    const members: Location[] = [];
    const header = new Parser(bytes, 0);
    while (header.peek() !== '' && header.at < first) {
      const number = header.value();
      header.peek();
      // The first member may follow the last offset with no space between.
      const offset = Number(
        header.word().slice(0, header.at > first ? first - header.at : undefined),
      );
      if (typeof number !== 'number' || !Number.isInteger(offset)) return false;
      members.push({ bytes, number, generation: 0, at: first + offset });
    }

    // Some readers go by the offsets, and some read one value after another.
    const effort = new Effort(bytes.size);
    let next = new Parser(bytes, first);
    let isComplete = true;
    for (const member of members.sort((a, b) => a.at - b.at)) {
      if (next.peek() !== '' && next.at < member.at) isComplete = false;
      const parser = new Parser(bytes, member.at);
      if (effort.parse(parser, () => parser.value()) === undefined) isComplete = false;
      else this.add(member);
      parser.take('endobj');
      next = parser;
    }
    return isComplete && next.peek() === '';
  }
}
