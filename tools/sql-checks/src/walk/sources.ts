import type { Column, Relation } from '../catalog';
import { child, dotted, has, list, parts, text, type Node } from '../tree';
import { SYSTEM_RELATIONS, words } from './built-ins';
import { commonType, readType, spell } from './data-types';
import { checkExpression } from './expressions';
import { checkOwnFunction } from './functions';
import { checkHints } from './hints';
import { Scope } from './scope';

const JSON_COLUMNS: Column[] = [
  { name: 'key', type: { name: 'nvarchar' } },
  { name: 'value', type: { name: 'nvarchar' } },
  { name: 'type', type: { name: 'tinyint' } },
];

/** Brings one item of a FROM clause into scope. Only APPLY lets it see the items before it. */
export function addSources(scope: Scope, node: Node, applied = false): void {
  const joined = ['Join', 'FirstTableReference', 'SecondTableReference'].flatMap((side) =>
    list(node, side),
  );
  if (joined.length > 0) {
    const applies = text(node, 'UnqualifiedJoinType').endsWith('Apply');
    joined.forEach((side, index) => addSources(scope, side, applied || (applies && index > 0)));
    checkExpression(scope, child(node, 'SearchCondition'));
    return;
  }
  const relation = readSource(applied ? scope : new Scope(scope.batch, scope.outer), node);
  // A copy, so that the two sides of a self-join have columns of their own.
  const columns = relation.columns?.map((column) => ({ ...column }));
  const alias = text(node, 'Alias') || parts(node, 'SchemaObject').at(-1) || relation.name;
  scope.add(node, alias, { ...relation, columns });
}

export function readSource(scope: Scope, node: Node): Relation {
  const { batch } = scope;
  const alias = text(node, 'Alias');
  switch (node.type) {
    case 'NamedTableReference':
      return namedTable(scope, node);
    case 'VariableTableReference': {
      const name = text(node, 'Variable', 'Name');
      const table = batch.variables.get(name)?.table;
      if (!table) batch.report(node, `${name} is not declared as a table.`);
      return table ?? { name, kind: 'derived' };
    }
    case 'QueryDerivedTable':
      return derivedTable(
        scope,
        node,
        alias,
        scope.batch.run.nested.checkQuery(scope, child(node, 'QueryExpression')),
      );
    case 'InlineDerivedTable': {
      const rows = list(node, 'RowValues').map((row) =>
        list(row, 'ColumnValues').map((value) => checkExpression(scope, value)),
      );
      if (new Set(rows.map((row) => row.length)).size > 1) {
        batch.report(node, 'The rows have different numbers of values.');
      }
      const types = rows[0]?.map((_, index) => commonType(rows.map((row) => row[index])));
      const columns = types?.map((type) => ({ name: '', type }));
      return derivedTable(scope, node, alias, columns);
    }
    case 'OpenJsonTableReference': {
      checkExpression(scope, child(node, 'Variable'));
      checkExpression(scope, child(node, 'RowPattern'));
      const columns = list(node, 'SchemaDeclarationItems').map((item) => {
        const type = readType(batch, child(item, 'ColumnDefinition', 'DataType'));
        if (has(item, 'AsJson') && spell(type) !== 'nvarchar(max)') {
          batch.report(item, 'AS JSON needs nvarchar(max).');
        }
        return { name: text(item, 'ColumnDefinition', 'ColumnIdentifier'), type };
      });
      return derivedTable(scope, node, alias || 'OPENJSON', columns[0] ? columns : JSON_COLUMNS);
    }
    case 'GlobalFunctionTableReference':
    case 'SchemaObjectFunctionTableReference': {
      const name = dotted(node, 'SchemaObject') || text(node, 'Name').toUpperCase();
      const system = systemRelation(name);
      if (!system) {
        const columns = checkOwnFunction(scope, node, name, 'table function')?.columns;
        return derivedTable(scope, node, name, columns);
      }
      const values = list(node, 'Parameters').map((value) => checkExpression(scope, value));
      if (name === 'STRING_SPLIT' && values.length !== 2) {
        batch.report(node, 'STRING_SPLIT takes 2 arguments in SQL Server 2019.');
      }
      return system;
    }
    default:
      batch.report(node, `The checks cannot follow a ${node.type}. Add it to sources.ts.`);
      return { name: alias, kind: 'derived' };
  }
}

/** A query's columns as a table, under the names in `node`'s column list if it has one. */
export function derivedTable(scope: Scope, node: Node, name: string, found?: Column[]): Relation {
  const given = list(node, 'Columns').map((column) => text(column));
  if (found && given.length > 0 && given.length !== found.length) {
    scope.batch.report(node, `${name} names ${given.length} columns, and has ${found.length}.`);
  }
  const columns = found?.map(({ name, type }, index) => ({ name: given[index] ?? name, type }));
  const names = columns?.map((column) => column.name) ?? [];
  if (names.includes('') || new Set(names).size < names.length) {
    scope.batch.report(node, `Each column of ${name} needs a name of its own.`);
  }
  const query = child(node, 'QueryExpression') ?? child(node, 'SelectStatement', 'QueryExpression');
  const limited = ['TopRowFilter', 'OffsetClause', 'ForClause'].some((part) => has(query, part));
  if (has(query, 'OrderByClause') && !limited) {
    scope.batch.report(node, `${name} cannot have ORDER BY without TOP or OFFSET.`);
  }
  return { name, kind: 'derived', columns };
}

function namedTable(scope: Scope, node: Node): Relation {
  const { batch } = scope;
  const name = dotted(node, 'SchemaObject');
  const relation =
    scope.commonTable(name) ??
    (['inserted', 'deleted'].includes(name) ? batch.triggerTable : undefined) ??
    batch.temporaryTables.get(name) ??
    batch.catalog.relations.get(name) ??
    systemRelation(name);
  if (!relation) {
    const advice = name.includes('.') ? '' : ' A name needs its schema.';
    batch.report(node, `There is no table or view ${name} at this point.${advice}`);
    return { name, kind: 'derived' };
  }
  checkHints(batch, node, relation);
  return relation;
}

function systemRelation(name: string): Relation | undefined {
  const columns = SYSTEM_RELATIONS[name];
  if (columns === undefined) return undefined;
  return { name, kind: 'view', columns: words(columns).map((column) => ({ name: column })) };
}
