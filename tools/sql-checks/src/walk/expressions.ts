import type { DataType } from '../catalog';
import { child, children, dotted, has, list, parts, text, type Node } from '../tree';
import { GLOBALS } from './built-ins';
import {
  checkAssignment,
  checkMeeting,
  checkWord,
  commonType,
  familyOf,
  readType,
} from './data-types';
import type { Scope } from './scope';

const PLAIN_TYPES: Record<string, string | undefined> = {
  BinaryLiteral: 'varbinary',
  IntegerLiteral: 'int',
  LeftFunctionCall: 'nvarchar',
  NullLiteral: 'null',
  NumericLiteral: 'numeric',
  RealLiteral: 'float',
  RightFunctionCall: 'nvarchar',
  StringLiteral: 'nvarchar',
};

/** Checks an expression or a clause of them, and returns its type where that can be told. */
export function checkExpression(scope: Scope, node: Node | undefined): DataType | undefined {
  if (!node) return undefined;
  const { batch } = scope;
  const check = (next: Node | undefined): DataType | undefined => checkExpression(scope, next);
  const part = (name: string): DataType | undefined => check(child(node, name));

  switch (node.type) {
    case 'ColumnReferenceExpression':
      if (text(node, 'ColumnType') !== 'Regular') return undefined;
      return scope.column(node, parts(node, 'MultiPartIdentifier'))?.type;
    case 'VariableReference': {
      const { type, table } = batch.variable(node);
      if (table) batch.report(node, `${text(node, 'Name')} is a table, not a value.`);
      return type;
    }
    case 'GlobalVariableExpression':
      if (!GLOBALS.includes(text(node, 'Name').toUpperCase())) {
        batch.report(node, `${text(node, 'Name')} is unknown.`);
      }
      return { name: 'int' };
    case 'NextValueForExpression':
      if (!batch.catalog.sequences.has(dotted(node, 'SequenceName'))) {
        batch.report(node, `There is no sequence ${dotted(node, 'SequenceName')}.`);
      }
      return undefined;
    case 'FunctionCall':
      return scope.batch.run.nested.checkCall(scope, node);
    case 'CastCall':
    case 'TryCastCall':
    case 'ConvertCall':
    case 'TryConvertCall': {
      const type = readType(batch, child(node, 'DataType'));
      checkMeeting(batch, node, part('Parameter'), type);
      part('Style');
      return type;
    }
    case 'SqlDataTypeReference':
    case 'UserDataTypeReference':
      return readType(batch, node);
    case 'ExistsPredicate':
      scope.batch.run.nested.checkQuery(scope, child(node, 'Subquery', 'QueryExpression'));
      return undefined;
    case 'ScalarSubquery': {
      const columns = scope.batch.run.nested.checkQuery(scope, child(node, 'QueryExpression'));
      if (columns && columns.length > 1) batch.report(node, 'This subquery may have one column.');
      return columns?.[0]?.type;
    }
    case 'BooleanComparisonExpression':
    case 'InPredicate': {
      const [subject, ...others] = children(node);
      const type = check(subject);
      for (const other of others) {
        checkMeeting(batch, node, type, check(other));
        checkWord(batch, other, type);
      }
      return undefined;
    }
    case 'BinaryExpression': {
      const type = commonType([part('FirstExpression'), part('SecondExpression')]);
      if (familyOf(type) === 'timestamp') batch.report(node, 'Use DATEADD or DATEDIFF on a time.');
      if (text(node, 'BinaryExpressionType') === 'Concat') batch.report(node, 'Use + for ||.');
      return type;
    }
    case 'ParenthesisExpression':
    case 'UnaryExpression':
      return part('Expression');
    case 'CoalesceExpression':
      return commonType(list(node, 'Expressions').map(check));
    case 'NullIfExpression':
      part('SecondExpression');
      return part('FirstExpression');
    case 'IIfCall':
      part('Predicate');
      return commonType([part('ThenExpression'), part('ElseExpression')]);
    case 'SearchedCaseExpression':
    case 'SimpleCaseExpression': {
      part('InputExpression');
      const clauses = list(node, 'WhenClauses');
      for (const clause of clauses) check(child(clause, 'WhenExpression'));
      const results = clauses.flatMap((clause) => list(clause, 'ThenExpression'));
      return commonType([...results, ...list(node, 'ElseExpression')].map(check));
    }
    case 'UpdateCall':
      if (!batch.triggerTable?.columns?.some(({ name }) => name === text(node, 'Identifier'))) {
        batch.report(node, `The trigger's table has no column ${text(node, 'Identifier')}.`);
      }
      return undefined;
    case 'DistinctPredicate':
      batch.report(node, 'IS DISTINCT FROM came with SQL Server 2022. Use EXCEPT.');
      return undefined;
    default: {
      children(node).forEach(check);
      const name = PLAIN_TYPES[node.type];
      return name === undefined ? undefined : { name };
    }
  }
}

export function checkValue(scope: Scope, value: Node | undefined, target?: DataType): void {
  if (value) checkAssignment(scope.batch, value, checkExpression(scope, value), target);
}

/** `SET @name = value`, in any of the places where that can be written. */
export function checkSetVariable(scope: Scope, node: Node, value: Node | undefined): void {
  const reference = child(node, 'Variable');
  const variable = reference ? scope.batch.variable(reference) : {};
  checkValue(scope, value, variable.type);
  const replaces = !has(node, 'AssignmentKind') || text(node, 'AssignmentKind') === 'Equals';
  variable.value = replaces ? value : undefined;
}
