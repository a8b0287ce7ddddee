import {
  findColumn,
  type Catalog,
  type Column,
  type DataType,
  type Relation,
  type Routine,
} from '../catalog';
import type { Parser } from '../parser';
import { text, type Node } from '../tree';

export interface Variable {
  type?: DataType;
  table?: Relation;
  /** The last expression assigned to it, from which dynamic SQL is read. */
  value?: Node;
}

/** What every batch of one check shares. */
export interface Run {
  parser: Parser;
  catalog: Catalog;
  problems: Set<string>;
  /** Bodies, which a server binds when they run and so against the finished schema. */
  later: (() => void)[];
  /** The grammar nests: these check the larger things that an expression or a statement can hold. */
  nested: {
    checkText(batch: Batch, sql: string, options?: { parseOnly?: boolean }): void;
    checkStatements(batch: Batch, statements: Node[]): void;
    checkQuery(outer: Scope, node: Node | undefined): Column[] | undefined;
    checkCall(scope: Scope, node: Node): DataType | undefined;
  };
}

/** One batch or routine body: the scope of its variables, and the place of its problems. */
export class Batch {
  readonly variables = new Map<string, Variable>();
  readonly temporaryTables = new Map<string, Relation>();
  /** How many columns each cursor has. */
  readonly cursors = new Map<string, number | undefined>();
  readonly catalog: Catalog;
  routine?: Routine;
  /** The table of a trigger, whose rows are `inserted` and `deleted`. */
  triggerTable?: Relation;

  constructor(
    readonly run: Run,
    readonly at: (node: Pick<Node, 'line'>) => string,
  ) {
    this.catalog = run.catalog;
  }

  report(node: Pick<Node, 'line'>, cause: string): void {
    this.run.problems.add(`${this.at(node)}: ${cause}`);
  }

  /** A variable lasts to the end of its batch, whatever block declares it. */
  declare(node: Node, variable: Variable): void {
    const name = text(node, 'VariableName');
    if ([...this.variables.keys()].some((other) => other.toLowerCase() === name.toLowerCase())) {
      this.report(node, `${name} is declared twice.`);
    }
    this.variables.set(name, variable);
  }

  variable(reference: Node): Variable {
    const name = text(reference, 'Name');
    const variable = this.variables.get(name);
    if (!variable) this.report(reference, `${name} is not declared.`);
    return variable ?? {};
  }
}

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
