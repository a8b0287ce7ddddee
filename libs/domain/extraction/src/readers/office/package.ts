import { buffer } from 'node:stream/consumers';
import { Bytes } from '@mailroom/inspection/parsers/bytes';
import { walkXml, type XmlVisitor } from '@mailroom/inspection/parsers/xml';
import { ZipPackage, type Member } from '@mailroom/inspection/parsers/zip';
import { Refusal } from '@mailroom/sandbox/child';
import type { Draft } from '../draft';

const PICTURE = /\.(png|jpe?g|jfif|tiff?|gif|bmp|webp|heic)$/;

/** The zip of an Office or OpenDocument file. What is unpacked is charged first, by its stated size. */
export class Package {
  /** The files in it that its parts show, and where their text belongs. */
  readonly embedded: { member: string; name: string; place: Draft }[] = [];
  private readonly members: Map<string, Member>;
  private readonly claimed = new Set<string>();

  private constructor(
    private readonly zip: ZipPackage,
    private readonly budget: Draft['budget'],
  ) {
    this.members = new Map(zip.members.map((member) => [member.name, member]));
  }

  static async open(bytes: Buffer, { budget }: Draft): Promise<Package> {
    return new Package(await ZipPackage.open(Bytes.of(bytes)), budget);
  }

  has(name: string): boolean {
    return this.members.has(name);
  }

  /** True once for each member, so that parts which name each other are each read once. */
  claim(name: string): boolean {
    if (!this.has(name) || this.claimed.has(name)) return false;
    this.claimed.add(name);
    return true;
  }

  walk(name: string, visitor: XmlVisitor): Promise<void> {
    return walkXml(this.chunks(name), visitor);
  }

  read(name: string): Promise<Buffer> {
    return buffer(this.chunks(name));
  }

  addPicture(name: string, draft: Draft): void {
    if (PICTURE.test(name) && this.claim(name)) draft.addPicture(() => this.read(name));
  }

  private chunks(name: string): AsyncIterable<Buffer> {
    const member = this.members.get(name);
    if (member === undefined) throw new Refusal('corrupt');
    if (member.entry.isEncrypted()) throw new Refusal('encrypted');
    this.budget.spendUnpacked(member.entry.uncompressedSize);
    return this.zip.chunks(member);
  }
}
