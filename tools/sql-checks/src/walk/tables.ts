import { findColumn, type Column, type Relation } from '../catalog';
import { child, dotted, has, list, text, type Node } from '../tree';
import type { Batch } from './scope';
import { readType } from './data-types';
import { checkExpression } from './expressions';
import { addConstraint, scopeOf } from './rules';

export function defineTable(batch: Batch, name: string, node: Node, table?: Relation): Relation {
  const defined = table ?? { name, kind: 'table', columns: [], rules: [], at: batch.at(node) };
  const definition = child(node, 'Definition');
  const columns = list(definition, 'ColumnDefinitions');
  for (const column of columns) addColumn(batch, defined, column);

  const rules: [Node, string?][] = [
    ...columns.flatMap((column) =>
      ['DefaultConstraint', 'Constraints', 'Index']
        .flatMap((part) => list(column, part))
        .map((rule): [Node, string] => [rule, text(column, 'ColumnIdentifier')]),
    ),
    ...['TableConstraints', 'Indexes'].flatMap((part) =>
      list(definition, part).map((rule): [Node] => [rule]),
    ),
  ];
  // Keys first: a foreign key may point at its own table, and a stated CLUSTERED wins.
  // Defaults last, so that they meet their column's CHECK.
  const rank = ([rule]: [Node, string?]): number =>
    Number(has(rule, 'ReferenceTableName') || has(rule, 'Expression')) -
    Number(has(rule, 'IndexType'));
  for (const [rule, column] of rules.sort((left, right) => rank(left) - rank(right))) {
    addConstraint(batch, defined, rule, column);
  }
  return defined;
}

export function createTable(batch: Batch, node: Node): void {
  const name = dotted(node, 'SchemaObjectName');
  const tables = name.startsWith('#') ? batch.temporaryTables : batch.catalog.relations;
  if (!name.startsWith('#')) checkNewName(batch, node, name);
  const table: Relation = { name, kind: 'table', columns: [], rules: [], at: batch.at(node) };
  tables.set(name, table);
  defineTable(batch, name, node, table);
}

export function checkNewName(batch: Batch, node: Node, name: string): void {
  if (!name.startsWith('mailroom.')) batch.report(node, `${name} must be in the schema mailroom.`);
  if (batch.catalog.relations.has(name) || batch.catalog.routines.has(name)) {
    batch.report(node, `${name} exists already.`);
  }
}

export function existingTable(batch: Batch, node: Node, name: string): Relation | undefined {
  const table = batch.temporaryTables.get(name) ?? batch.catalog.relations.get(name);
  if (!table) batch.report(node, `There is no table ${name} at this point.`);
  return table;
}

export function alterTable(batch: Batch, node: Node): void {
  const table = existingTable(batch, node, dotted(node, 'SchemaObjectName'));
  if (!table) return;

  const before = table.columns?.length;
  defineTable(batch, table.name, node, table);
  for (const column of table.columns?.slice(before) ?? []) {
    column.addedBy = batch;
    if (column.nullable === false && !column.filled) {
      batch.report(node, `${column.name} needs a default, to be added to a table that has rows.`);
    }
  }

  if (has(node, 'DataType')) alterColumn(batch, table, node);
  let kind = 'Constraint';
  for (const element of list(node, 'AlterTableDropTableElements')) {
    kind = text(element, 'TableElementType').replace('NotSpecified', kind);
    (kind === 'Column' ? dropColumn : dropConstraint)(batch, table, element, text(element, 'Name'));
  }
}

export function dropConstraint(batch: Batch, table: Relation, node: Node, name: string): void {
  const dropped = table.rules?.find((rule) => rule.name === name);
  if (dropped?.confines?.type) dropped.confines.type.words = undefined;
  if (!dropped && !has(node, 'IsIfExists')) {
    batch.report(node, `${table.name} has no constraint or index ${name}.`);
  }
  table.rules = table.rules?.filter((rule) => rule.name !== name);
}

function addColumn(batch: Batch, table: Relation, node: Node): void {
  const name = text(node, 'ColumnIdentifier');
  if (findColumn(table, name)) batch.report(node, `${table.name} has ${name} already.`);
  const computed = child(node, 'ComputedColumnExpression');
  const generated = computed !== undefined || has(node, 'IdentityOptions');
  const stated = list(node, 'Constraints').find(({ type }) => type.startsWith('Nullable'));
  table.columns?.push({
    name,
    type:
      readType(batch, child(node, 'DataType')) ?? checkExpression(scopeOf(batch, table), computed),
    nullable: stated ? has(stated, 'Nullable') : !has(node, 'IdentityOptions'),
    filled: generated || has(node, 'DefaultConstraint'),
    generated,
    collation: text(node, 'Collation'),
    at: batch.at(node),
  });
}

// What ALTER COLUMN does not repeat, NOT NULL and COLLATE, is lost.
function alterColumn(batch: Batch, table: Relation, node: Node): void {
  const column = existingColumn(batch, table, node, text(node, 'ColumnIdentifier'));
  if (!column) return;
  const type = readType(batch, child(node, 'DataType'));
  const collation = text(node, 'Collation');
  const nullable = text(node, 'AlterTableAlterColumnOption') !== 'NotNull';
  const length = type?.length ?? 0;
  const fits = length >= (column.type?.length ?? 0) && length < Infinity;
  const kept = type?.name === column.type?.name && collation === column.collation && fits;
  if (!kept) checkUnused(batch, table, node, column.name, type?.name === column.type?.name);
  if (type) type.words = column.type?.words;
  Object.assign(column, { type, collation, nullable, at: batch.at(node) });
}

/** `sp_rename`, which a check on the column would refuse. */
export function renameColumn(batch: Batch, node: Node, [path = '', to = '', type]: string[]): void {
  if (type !== 'COLUMN') return batch.report(node, 'Only the renaming of a column is checked.');
  const from = path.slice(path.lastIndexOf('.') + 1);
  const table = existingTable(batch, node, path.slice(0, -from.length - 1));
  const column = table && existingColumn(batch, table, node, from);
  if (!column) return;
  Object.assign(column, { name: to, addedBy: batch });
  const renamed = (name: string): string => (name === from ? to : name);
  for (const rule of table.rules ?? []) {
    if (rule.kind === 'check' && rule.columns.includes(from)) {
      batch.report(node, `The check ${rule.name} uses ${from}. Drop it first.`);
    }
    Object.assign(rule, {
      columns: rule.columns.map(renamed),
      alsoUses: rule.alsoUses?.map(renamed),
    });
  }
}

function dropColumn(batch: Batch, table: Relation, node: Node, name: string): void {
  if (!has(node, 'IsIfExists')) existingColumn(batch, table, node, name);
  checkUnused(batch, table, node, name, false);
  table.columns = table.columns?.filter((column) => column.name !== name);
}

function existingColumn(batch: Batch, table: Relation, at: Node, name: string): Column | undefined {
  const column = findColumn(table, name);
  if (!column) batch.report(at, `${table.name} has no column ${name}.`);
  return column;
}

function checkUnused(
  batch: Batch,
  table: Relation,
  at: Node,
  name: string,
  sameType: boolean,
): void {
  for (const rule of table.rules ?? []) {
    if (sameType && rule.kind === 'default') continue;
    if (![...rule.columns, ...(rule.alsoUses ?? [])].includes(name)) continue;
    batch.report(
      at,
      `The ${rule.kind} ${rule.name || 'with no name'} uses ${name}. Drop it first.`,
    );
  }
}
