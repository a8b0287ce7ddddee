import { findColumn, type Column, type Relation } from '../catalog';
import { child, columnName, dotted, has, list, text, type Node } from '../tree';
import { checkMeeting } from './data-types';
import { checkExecute } from './execute';
import { checkExpression, checkSetVariable, checkValue } from './expressions';
import { checkQuery, checkSelectList } from './queries';
import { Scope } from './scope';
import { addSources, readSource } from './sources';

const ROW_IMAGES: Record<string, string[] | undefined> = {
  Insert: ['inserted'],
  Delete: ['deleted'],
};

/** Checks an INSERT, UPDATE, DELETE or MERGE, and returns the columns that it sends the caller. */
export function checkWrite(outer: Scope, verb: string, node: Node): Column[] | undefined {
  const scope = outer.inner();
  const from = [...list(node, 'FromClause', 'TableReferences'), ...list(node, 'TableReference')];
  for (const table of from) addSources(scope, table);
  const sourcesAlone = new Scope(scope.batch, outer);
  for (const [alias, relation] of scope.sources) sourcesAlone.add(node, alias, relation);

  const [alias, target] = findTarget(scope, node);
  checkExpression(outer, child(node, 'TopRowFilter'));
  checkExpression(scope, child(node, 'WhereClause'));
  checkExpression(scope, child(node, 'SearchCondition'));
  checkSetClauses(scope, target, node);
  if (verb === 'Insert') checkInsert(outer, target, node, child(node, 'InsertSource'));
  for (const clause of list(node, 'ActionClauses')) {
    const action = child(clause, 'Action') ?? clause;
    checkExpression(scope, child(clause, 'SearchCondition'));
    checkSetClauses(scope, target, action);
    if (has(action, 'Source')) checkInsert(sourcesAlone, target, action, child(action, 'Source'));
  }

  // OUTPUT sees the target only as its rows before and after.
  scope.sources.delete(alias);
  for (const image of ROW_IMAGES[verb] ?? ['inserted', 'deleted']) scope.add(node, image, target);
  const into = child(node, 'OutputIntoClause');
  if (into) {
    const table = readSource(outer, child(into, 'IntoTable') ?? into);
    const columns = insertedColumns(scope, table, into, list(into, 'IntoTableColumns'));
    checkRow(scope, into, columns, checkSelectList(scope, list(into, 'SelectColumns')));
  }
  if (!has(node, 'OutputClause')) return undefined;
  if (target.triggers?.some((fired) => fired === verb || verb === 'Merge')) {
    scope.batch.report(node, `OUTPUT needs INTO, as ${target.name} has a trigger.`);
  }
  return checkSelectList(scope, list(node, 'OutputClause', 'SelectColumns'));
}

// The target may be an alias from FROM, or a table that FROM has under an alias.
function findTarget(scope: Scope, node: Node): [alias: string, target: Relation] {
  const reference = child(node, 'Target') ?? node;
  const name = dotted(reference, 'SchemaObject') || text(reference, 'Variable', 'Name');
  const sources = node.type === 'MergeSpecification' ? [] : [...scope.sources];
  const known =
    sources.find(([alias]) => alias === name) ?? sources.find(([, table]) => table.name === name);
  if (known) return known;
  const alias = text(node, 'TableAlias') || (name.split('.').at(-1) ?? name);
  const target = readSource(scope, reference);
  scope.add(reference, alias, target);
  return [alias, target];
}

function checkSetClauses(scope: Scope, target: Relation, node: Node): void {
  const clauses = list(node, 'SetClauses');
  const references = clauses.flatMap((clause) => list(clause, 'Column'));
  writtenColumns(scope, target, references);
  for (const clause of clauses) {
    const value = child(clause, 'NewValue');
    if (has(clause, 'Variable')) checkSetVariable(scope, clause, value);
    else checkStored(scope, value, findColumn(target, columnName(clause)));
  }
}

function checkInsert(scope: Scope, target: Relation, node: Node, source?: Node): void {
  if (has(source, 'IsDefaultValues')) return;
  const columns = insertedColumns(scope, target, node, list(node, 'Columns'));
  for (const row of list(source, 'RowValues')) {
    const values = list(row, 'ColumnValues');
    values.forEach((value, index) => checkStored(scope, value, columns?.[index]));
    checkCount(scope, row, columns, values);
  }
  checkRow(scope, node, columns, checkQuery(scope, child(source, 'Select')));
  const execute = child(source, 'Execute');
  if (execute) checkExecute(scope, execute);
}

function insertedColumns(
  scope: Scope,
  target: Relation,
  node: Node,
  references: Node[],
): Column[] | undefined {
  if (references.length === 0) return target.columns?.filter(({ generated }) => !generated);
  const columns = writtenColumns(scope, target, references);
  for (const { name, nullable, filled } of target.columns ?? []) {
    if (nullable !== false || filled || columns.some((column) => column.name === name)) continue;
    scope.batch.report(
      node,
      `${target.name}.${name} is left out, but is NOT NULL with no default.`,
    );
  }
  return columns;
}

function writtenColumns(scope: Scope, target: Relation, references: Node[]): Column[] {
  const own = new Scope(scope.batch);
  own.sources.set(target.name, target);
  return references.map((reference, index) => {
    const name = columnName(reference);
    const column = own.column(reference, [target.name, name]) ?? { name };
    if (column.generated) scope.batch.report(reference, `${name} is generated by the server.`);
    if (references.map(columnName).indexOf(name) < index) {
      scope.batch.report(reference, `${name} is written twice.`);
    }
    return column;
  });
}

function checkStored(scope: Scope, value: Node | undefined, column: Column | undefined): void {
  checkValue(scope, value, column?.type);
  if (value?.type === 'NullLiteral' && column?.nullable === false) {
    scope.batch.report(value, `${column.name} is NOT NULL.`);
  }
}

function checkRow(scope: Scope, node: Node, columns?: Column[], row?: Column[]): void {
  checkCount(scope, node, columns, row);
  row?.forEach(({ type }, index) => checkMeeting(scope.batch, node, type, columns?.[index]?.type));
}

function checkCount(scope: Scope, node: Node, columns?: Column[], values?: unknown[]): void {
  if (columns && values && columns.length !== values.length) {
    scope.batch.report(node, `${columns.length} columns get ${values.length} values.`);
  }
}
