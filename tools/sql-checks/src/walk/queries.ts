import type { Column, Relation } from '../catalog';
import { child, has, list, parts, text, type Node } from '../tree';
import { commonType } from './data-types';
import { checkExpression, checkSetVariable } from './expressions';
import type { Scope } from './scope';
import { addSources, derivedTable } from './sources';

/** Checks a query, and returns its columns unless an error hides them. */
export function checkQuery(outer: Scope, node: Node | undefined): Column[] | undefined {
  if (!node) return undefined;
  const scope = outer.inner();
  let columns: Column[] | undefined;

  if (node.type === 'QuerySpecification') {
    for (const table of list(node, 'FromClause', 'TableReferences')) addSources(scope, table);
    checkExpression(scope, child(node, 'WhereClause'));
    if (scope.aggregated) scope.batch.report(node, 'An aggregate belongs in HAVING, not WHERE.');
    scope.uses = [];
    checkExpression(scope, child(node, 'GroupByClause'));
    const grouped = scope.uses.splice(0).map(({ column }) => column);
    columns = checkSelectList(scope, list(node, 'SelectElements'));
    checkExpression(scope, child(node, 'HavingClause'));
    checkOrder(scope, node, columns);
    for (const use of scope.aggregated || grouped.length > 0 ? scope.uses : []) {
      if (grouped.includes(use.column)) continue;
      scope.batch.report(use.node, `${use.column.name} is neither aggregated nor in GROUP BY.`);
    }
  } else {
    const sides = ['QueryExpression', 'FirstQueryExpression', 'SecondQueryExpression']
      .flatMap((side) => list(node, side))
      .map((side) => checkQuery(outer, side));
    if (new Set(sides.flatMap((side) => side?.length ?? [])).size > 1) {
      scope.batch.report(node, 'The two queries have different numbers of columns.');
    }
    columns = sides[0]?.map(({ name }, index) => ({
      name,
      type: commonType(sides.map((side) => side?.[index]?.type)),
    }));
    checkOrder(scope, node, columns);
  }

  checkExpression(outer, child(node, 'TopRowFilter'));
  checkExpression(outer, child(node, 'OffsetClause'));
  if (child(node, 'ForClause')?.type === 'JsonForClause' && columns?.some(({ name }) => !name)) {
    scope.batch.report(node, 'FOR JSON needs a name for every column.');
  }
  return has(node, 'ForClause') ? [{ name: '', type: { name: 'nvarchar' } }] : columns;
}

/** A SELECT's or an OUTPUT's list. One that only sets variables has no columns. */
export function checkSelectList(scope: Scope, elements: Node[]): Column[] | undefined {
  const setters = elements.filter(({ type }) => type === 'SelectSetVariable');
  if (setters[0] && setters.length < elements.length) {
    scope.batch.report(setters[0], 'A SELECT either sets variables or returns columns.');
  }
  const groups = elements.map((element): Column[] | undefined => {
    const value = child(element, 'Expression');
    if (element.type === 'SelectStarExpression') return expandStar(scope, element);
    if (element.type === 'SelectSetVariable') {
      checkSetVariable(scope, element, value);
      return [];
    }
    const name = text(element, 'ColumnName') || parts(value, 'MultiPartIdentifier').at(-1);
    return [{ name: name ?? '', type: checkExpression(scope, value) }];
  });
  return groups.includes(undefined) ? undefined : groups.flatMap((group) => group ?? []);
}

/** The scope of a statement, with what its WITH clause defines. */
export function withCommonTables(outer: Scope, statement: Node | undefined): Scope {
  const scope = outer.inner();
  for (const node of list(statement, 'WithCtesAndXmlNamespaces', 'CommonTableExpressions')) {
    const name = text(node, 'ExpressionName');
    const query = child(node, 'QueryExpression');
    const define = (from: Node | undefined): Relation =>
      derivedTable(scope, node, name, checkQuery(scope, from));
    // A recursive one takes its columns from its first part.
    let anchor = query;
    while (has(anchor, 'FirstQueryExpression')) anchor = child(anchor, 'FirstQueryExpression');
    if (anchor !== query) scope.commonTables.set(name, define(anchor));
    scope.commonTables.set(name, define(query));
  }
  return scope;
}

function expandStar(scope: Scope, star: Node): Column[] | undefined {
  const qualifier = parts(star, 'Qualifier').at(-1);
  const tables = [...scope.sources].filter(([alias]) => (qualifier ?? alias) === alias);
  if (qualifier !== undefined && tables.length === 0) {
    scope.batch.report(star, `No table in scope is called ${qualifier}.`);
  }
  if (tables.length === 0 || tables.some(([, { columns }]) => !columns)) return undefined;
  return tables.flatMap(([, { columns = [] }]) => columns);
}

// A name from the select list may stand alone there, but not inside an expression.
function checkOrder(scope: Scope, query: Node, columns: Column[] | undefined): void {
  for (const element of list(query, 'OrderByClause', 'OrderByElements')) {
    const name = parts(element, 'Expression', 'MultiPartIdentifier').join('.');
    if (name !== '' && columns?.some((column) => column.name === name) !== false) continue;
    checkExpression(scope, child(element, 'Expression'));
  }
}
