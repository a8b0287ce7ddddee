import type { Catalog, DataType, Relation, Routine } from '../catalog';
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
