import { findColumn, type Column, type Relation, type Constraint } from '../catalog';
import { child, columnName, descendants, dotted, has, list, text, type Node } from '../tree';
import { bytesOf, spell } from './data-types';
import { checkExpression, checkValue } from './expressions';
import { type Batch, Scope } from './scope';

export function scopeOf(batch: Batch, table: Relation): Scope {
  const scope = new Scope(batch);
  scope.sources.set(table.name, table);
  return scope;
}

/** Adds a constraint or an index. `own` is the column in whose definition it stands. */
export function addConstraint(batch: Batch, table: Relation, node: Node, own?: string): void {
  if (node.type === 'NullableConstraintDefinition') return;
  const name = text(node, 'ConstraintIdentifier') || text(node, 'Name');
  const listed = [...list(node, 'Columns'), ...list(node, 'Column')].map(columnName);
  const names = listed.length === 0 && own !== undefined ? [own] : listed;
  const alsoUses = list(node, 'IncludeColumns').map(columnName);
  const rule: Constraint = { kind: kindOf(node), name, columns: names, alsoUses };
  for (const missing of [...names, ...alsoUses].filter((column) => !findColumn(table, column))) {
    batch.report(node, `${table.name} has no column ${missing}.`);
  }
  const columns = names.flatMap((column) => findColumn(table, column) ?? []);

  // An index's name is its table's affair. A constraint's belongs to the whole schema.
  const rivals = has(node, 'ConstraintIdentifier') ? batch.catalog.relations.values() : [table];
  if (name && [...rivals].some(({ rules }) => rules?.some((other) => other.name === name))) {
    if (!descendants(node).some((option) => text(option, 'OptionKind') === 'DropExisting')) {
      batch.report(node, `The name ${name} is taken.`);
    }
    table.rules = table.rules?.filter((other) => other.name !== name);
  }

  const condition = child(node, 'CheckCondition') ?? child(node, 'FilterPredicate');
  if (condition) {
    const scope = scopeOf(batch, table);
    checkExpression(scope, condition);
    alsoUses.push(...scope.uses.map(({ column }) => column.name));
    if (rule.kind === 'check' && own !== undefined && alsoUses.some((used) => used !== own)) {
      batch.report(node, `A CHECK on ${own} cannot name another column. Make it the table's.`);
    }
    rule.filtered = has(node, 'FilterPredicate');
    rule.words = descendants(condition)
      .filter(({ type }) => type === 'StringLiteral')
      .map((literal) => text(literal));
    if (
      rule.kind === 'check' &&
      condition.type === 'InPredicate' &&
      !has(condition, 'NotDefined')
    ) {
      rule.confines = scope.uses[0]?.column;
      if (rule.confines?.type) rule.confines.type.words = rule.words;
    }
  }

  if (rule.kind === 'default') {
    checkValue(new Scope(batch), child(node, 'Expression'), columns[0]?.type);
    for (const column of columns) column.filled = true;
  } else if (rule.kind === 'foreign key') {
    rule.references = checkForeignKey(batch, table, node, columns);
  } else if (rule.kind !== 'check') {
    checkKey(batch, table, node, rule, columns);
  }
  table.rules?.push(rule);
}

function kindOf(node: Node): Constraint['kind'] {
  if (has(node, 'CheckCondition')) return 'check';
  if (has(node, 'ReferenceTableName')) return 'foreign key';
  if (has(node, 'IsPrimaryKey')) return 'primary key';
  if (node.type === 'DefaultConstraintDefinition') return 'default';
  return node.type === 'UniqueConstraintDefinition' || has(node, 'Unique') ? 'unique' : 'index';
}

function checkKey(
  batch: Batch,
  table: Relation,
  node: Node,
  rule: Constraint,
  columns: Column[],
): void {
  const stated = text(node, 'IndexType', 'IndexTypeKind');
  const hasClustered = table.rules?.some(({ clustered }) => clustered) ?? false;
  const byDefault = rule.kind === 'primary key' && stated === '' && !hasClustered;
  rule.clustered = has(node, 'Clustered') || stated === 'Clustered' || byDefault;
  if (rule.clustered && hasClustered) batch.report(node, `${table.name} is clustered already.`);

  const bytes = columns.reduce((sum, { type }) => sum + (type ? bytesOf(type) : 0), 0);
  const limit = rule.clustered ? 900 : 1700;
  if (bytes > limit) {
    const size = bytes === Infinity ? 'has a max column' : `can reach ${bytes} bytes`;
    batch.report(node, `This key ${size}, and the limit is ${limit} bytes.`);
  }

  if (rule.kind === 'primary key') for (const column of columns) column.nullable = false;
  const nullable = columns.find((column) => column.nullable);
  const implied = uniqueKeys(table).some((key) => key.every((name) => rule.columns.includes(name)));
  if (rule.kind === 'unique' && nullable && !rule.filtered && !implied) {
    batch.report(node, `NULLs in ${nullable.name} would count as equal. Use a filtered index.`);
  }
}

function checkForeignKey(batch: Batch, table: Relation, node: Node, columns: Column[]): string {
  const name = dotted(node, 'ReferenceTableName');
  const parent = name === table.name ? table : batch.catalog.relations.get(name);
  if (!parent) {
    batch.report(node, `There is no table ${name} at this point.`);
    return name;
  }
  const listed = list(node, 'ReferencedTableColumns').map(columnName);
  const primary = parent.rules?.find(({ kind }) => kind === 'primary key')?.columns ?? [];
  const targets = listed.length > 0 ? listed : primary;
  if (!uniqueKeys(parent).some((key) => key.join() === targets.join())) {
    batch.report(node, `${name} has no unique key (${targets.join(', ')}).`);
    return name;
  }
  const [ours, theirs] = [columns, targets.map((target) => findColumn(parent, target))].map(
    (side) =>
      side.map((column) => `${spell(column?.type)} ${column?.collation ?? ''}`.trim()).join(', '),
  );
  if (ours !== theirs)
    batch.report(node, `This foreign key is (${ours ?? ''}), and its target (${theirs ?? ''}).`);
  return name;
}

function uniqueKeys({ rules = [] }: Relation): string[][] {
  return rules
    .filter(({ kind, filtered }) => (kind === 'primary key' || kind === 'unique') && !filtered)
    .map(({ columns }) => columns);
}
