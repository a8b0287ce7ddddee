import type { Node } from './tree';

export interface DataType {
  name: string;
  /** Of a string type, in its own units. Infinity is `max`. */
  length?: number;
  /** The only values that a column's `CHECK (… IN (…))` allows. */
  words?: string[];
}

export interface Column {
  /** Empty for an expression that was given no name. */
  name: string;
  /** Missing where the checks cannot tell. */
  type?: DataType;
  nullable?: boolean;
  /** An INSERT may leave it out. */
  filled?: boolean;
  /** An identity or a computed column, which nothing may write. */
  generated?: boolean;
  collation?: string;
  /** `file:line` of its definition. */
  at?: string;
  /** The batch that added it to an older table. That batch was compiled without it. */
  addedBy?: object;
}

/** A constraint or an index. */
export interface Constraint {
  kind: 'primary key' | 'unique' | 'index' | 'foreign key' | 'check' | 'default';
  name: string;
  columns: string[];
  /** Further columns that it includes or filters on. */
  alsoUses?: string[];
  clustered?: boolean;
  filtered?: boolean;
  references?: string;
  /** The string literals in its condition. */
  words?: string[];
  /** The column that it confines to those words. */
  confines?: Column;
}

export interface Relation {
  name: string;
  kind: 'table' | 'view' | 'derived';
  /** Missing after an error, so that one mistake is reported once. */
  columns?: Column[];
  rules?: Constraint[];
  /** `Insert`, `Update` and `Delete`, as far as a trigger fires on them. */
  triggers?: string[];
  /** `Filter` and `Block`, as far as a security policy has them. */
  predicates?: string[];
  at?: string;
}

export interface Parameter {
  name: string;
  type?: DataType;
  optional?: boolean;
  output?: boolean;
}

export interface ResultSet {
  columns: Column[];
  at: string;
}

export interface Routine {
  name: string;
  kind: 'procedure' | 'scalar function' | 'table function' | 'trigger';
  parameters: Parameter[];
  returns?: DataType;
  columns?: Column[];
  results: ResultSet[];
  /** The procedures whose result sets pass through this one. */
  calls: Routine[];
  at?: string;
}

/** What a server would hold after the scripts so far. Names include their schema. */
export class Catalog {
  readonly relations = new Map<string, Relation>();
  readonly routines = new Map<string, Routine>();
  readonly tableTypes = new Map<string, Relation>();
  readonly sequences = new Set<string>();
  readonly roles = new Set(['public']);
  /** Each object's grants, as in `EXECUTE to mailroom_api`. */
  readonly grants = new Map<string, string[]>();
  /** The statement that defines each routine and view. */
  readonly definitions = new Map<string, Node>();
}

export function resultSets(routine: Routine): ResultSet[] {
  const reached = new Set([routine]);
  for (const { calls } of reached) for (const callee of calls) reached.add(callee);
  return [...reached].flatMap(({ results }) => results);
}

export function findColumn({ columns }: Relation, name: string): Column | undefined {
  return columns?.find((column) => column.name === name);
}
