import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { attributeOf, type XmlElement } from '@mailroom/inspection/parsers/xml';
import type { Package } from '../package';

export interface Relationship {
  /** The last word of its type, which the strict and transitional schemas share. */
  kind: string;
  target: string;
}

/** The members of the package that one part points to. */
export class Relationships {
  private readonly byId = new Map<string, Relationship>();

  /** The package's own are those of the part ''. */
  static async of(zip: Package, part: string): Promise<Relationships> {
    const found = new Relationships();
    const folder = posix.dirname(part);
    const list = posix.join(folder, '_rels', `${posix.basename(part)}.rels`);
    if (!zip.has(list)) return found;
    await zip.walk(list, {
      open(element) {
        const path = attributeOf(element, 'Target').replaceAll('\\', '/');
        const name = posix.resolve('/', folder, path).slice(1);
        const target = [name, unescape(name)]
          .map((spelling) => spelling.toLowerCase())
          .find((spelling) => zip.has(spelling));
        if (target === undefined || attributeOf(element, 'TargetMode') === 'External') return;
        const kind = posix.basename(attributeOf(element, 'Type'));
        found.byId.set(attributeOf(element, 'Id'), { kind, target });
      },
    });
    return found;
  }

  targets(...kinds: string[]): string[] {
    const all = [...this.byId.values()];
    return kinds.flatMap((kind) => all.filter((one) => one.kind === kind).map((one) => one.target));
  }

  namedBy({ attributes }: XmlElement): Relationship | undefined {
    // A slide has an `id` of its own before its `r:id`.
    const id = attributes.findLast(
      ([name, value]) => /^(id|embed|dm)$/.test(name) && this.byId.has(value),
    );
    return id && this.byId.get(id[1]);
  }
}
