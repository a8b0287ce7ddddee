import { findColumn, type Column, type Relation } from '../catalog';
import type { Node } from '../tree';
import type { Batch } from './batch';

/** The tables that one level of a query can see, inside those of the levels around it. */
export class Scope {
  readonly sources = new Map<string, Relation>();
  readonly commonTables = new Map<string, Relation>();
  /** Each use of this level's columns outside an aggregate, for the check of GROUP BY. */
  uses: { node: Node; column: Column }[] = [];
  aggregated = false;

  constructor(
    readonly batch: Batch,
    readonly outer?: Scope,
  ) {}

  inner(): Scope {
    return new Scope(this.batch, this);
  }

  add(node: Node, alias: string, relation: Relation): void {
    if (this.sources.has(alias)) this.batch.report(node, `Two tables here are called ${alias}.`);
    this.sources.set(alias, relation);
  }

  commonTable(name: string): Relation | undefined {
    return this.commonTables.get(name) ?? this.outer?.commonTable(name);
  }

  /** Case matters, as it does in a database with a binary or case-sensitive collation. */
  column(node: Node, path: string[]): Column | undefined {
    const [name = '', qualifier] = path.toReversed();
    const visible = [...this.sources].filter(([alias]) => (qualifier ?? alias) === alias);
    const owners = visible.filter(([, relation]) => findColumn(relation, name));
    const column = owners[0] && findColumn(owners[0][1], name);

    if (owners.length > 1) {
      const aliases = owners.map(([alias]) => alias).join(' and ');
      this.batch.report(node, `The column ${name} is ambiguous: ${aliases} have it.`);
    }
    if (column?.addedBy === this.batch) {
      this.batch.report(node, `${name} is added in this batch. Put GO before its first use.`);
    }
    if (column) this.uses.push({ node, column });
    if (column || visible.some(([, { columns }]) => !columns)) return column;

    if (qualifier !== undefined && visible[0]) {
      this.batch.report(node, `${visible[0][1].name} has no column ${name}.`);
    } else if (this.outer) {
      return this.outer.column(node, path);
    } else if (qualifier === undefined) {
      this.batch.report(node, `No table in scope has a column ${name}.`);
    } else {
      this.batch.report(node, `No table in scope is called ${qualifier}.`);
    }
    return undefined;
  }
}
