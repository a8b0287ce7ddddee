import type { DataType, Routine } from '../catalog';
import { child, columnName, descendants, has, list, parts, text, type Node } from '../tree';
import { AGGREGATES, DATE_PARTS, FUNCTIONS, TAKES_DATE_PART } from './built-ins';
import { checkExpression, checkValue } from './expressions';
import type { Scope } from './scope';

export function checkCall(scope: Scope, node: Node): DataType | undefined {
  if (has(node, 'CallTarget')) {
    return checkOwnFunction(scope, node, calledName(node), 'scalar function')?.returns;
  }
  const { batch } = scope;
  const name = text(node, 'FunctionName').toUpperCase();
  const values = list(node, 'Parameters');
  const builtIn = FUNCTIONS.get(name);
  if (!builtIn) {
    batch.report(node, `${name} is not among SQL Server 2019's functions in built-ins.ts.`);
  } else if (values.length < builtIn.fewest || values.length > builtIn.most) {
    batch.report(node, `${name} does not take ${values.length} arguments in SQL Server 2019.`);
  }
  const datePart = TAKES_DATE_PART.includes(name) ? values.shift() : undefined;
  if (datePart && !DATE_PARTS.includes(columnName(datePart).toLowerCase())) {
    batch.report(node, `${name} starts with one of ${DATE_PARTS.join(', ')}.`);
  }

  const usesBefore = scope.uses.length;
  const types = values.map((value) => checkExpression(scope, value));
  checkExpression(scope, child(node, 'WithinGroupClause'));
  if (isAggregate(node)) {
    scope.uses.length = usesBefore;
    scope.aggregated = true;
    const inside = values.flatMap((value) => descendants(value));
    if (inside.some((next) => next.type === 'ScalarSubquery' || isAggregate(next))) {
      batch.report(node, `${name} cannot take a subquery or another aggregate.`);
    }
    if (types[0]?.name === 'bit' && !name.startsWith('COUNT')) {
      batch.report(node, `${name} cannot take a bit. CAST it to int.`);
    }
  }
  checkExpression(scope, child(node, 'OverClause'));

  if (builtIn?.returns === 'first') return types[0];
  if (builtIn?.returns === 'last') return types.at(-1);
  return builtIn && builtIn.returns !== '?' ? { name: builtIn.returns } : undefined;
}

export function calledName(call: Node): string {
  return [...parts(call, 'CallTarget', 'MultiPartIdentifier'), text(call, 'FunctionName')].join(
    '.',
  );
}

/** A function of the schema's own takes every argument, even one that has a default. */
export function checkOwnFunction(
  scope: Scope,
  node: Node,
  name: string,
  kind: Routine['kind'],
): Routine | undefined {
  const routine = scope.batch.catalog.routines.get(name);
  const values = list(node, 'Parameters');
  if (routine?.kind !== kind) {
    scope.batch.report(node, `There is no ${kind} ${name} at this point.`);
  } else if (values.length !== routine.parameters.length) {
    scope.batch.report(node, `${name} takes ${routine.parameters.length} arguments.`);
  }
  values.forEach((value, index) => checkArgument(scope, value, routine?.parameters[index]?.type));
  return routine;
}

/** Unlike any other value, an argument may be a table variable. */
export function checkArgument(scope: Scope, value: Node | undefined, type?: DataType): void {
  const isTable = value?.type === 'VariableReference' && scope.batch.variable(value).table;
  if (!isTable || type) checkValue(scope, value, type);
}

function isAggregate(node: Node): boolean {
  return AGGREGATES.includes(text(node, 'FunctionName').toUpperCase()) && !has(node, 'OverClause');
}
