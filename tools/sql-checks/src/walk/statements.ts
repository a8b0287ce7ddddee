import type { Column } from '../catalog';
import { child, children, dotted, has, list, text, type Node } from '../tree';
import { words } from './built-ins';
import { checkExecute } from './execute';
import { checkExpression, checkSetVariable, checkValue } from './expressions';
import { MODULE, declareTable, defineModule, readVariable } from './modules';
import { checkQuery, withCommonTables } from './queries';
import { SCHEMA_CHANGES } from './schema-changes';
import { type Batch, Scope } from './scope';
import { checkWrite } from './writes';

/** Statements with nothing to check but the expressions and statements inside them. */
const PLAIN = words(`AlterRole AlterUser BeginEndBlock BeginTransaction Break CloseCursor
  CommitTransaction Continue CreateSchema CreateUser DeallocateCursor DropRole DropUser ExecuteAs If
  OpenCursor PredicateSet Print RaiseError Return Revert RollbackTransaction SaveTransaction
  SetCommand SetTransactionIsolationLevel Throw TryCatch While`);

/** Parses and checks one batch. */
export function checkText(batch: Batch, sql: string, { parseOnly = false } = {}): void {
  const { errors, tree } = batch.run.parser.parse(sql);
  for (const error of errors) batch.report(error, error.message);
  const stray = sql.split('\n').findIndex((line) => /^\s*go\s*(\d+|;|--.*)?$/i.test(line));
  if (stray >= 0) batch.report({ line: stray + 1 }, 'GO must be in capitals, alone on its line.');
  if (errors.length > 0 || parseOnly) return;

  const statements = list(tree ?? undefined, 'Batches').flatMap((one) => list(one, 'Statements'));
  const [first] = statements;
  if (first && statements.length === 1 && MODULE.test(first.type)) defineModule(batch, first);
  else checkStatements(batch, statements);
}

export function checkStatements(batch: Batch, statements: Node[]): void {
  for (const node of statements) checkStatement(batch, node);
}

function checkStatement(batch: Batch, node: Node): void {
  const scope = withCommonTables(new Scope(batch), node);
  const kind = node.type.replace(/Statement$/, '');
  const send = (columns: Column[] | undefined): void => {
    if (columns?.length) batch.routine?.results.push({ columns, at: batch.at(node) });
  };

  switch (kind) {
    case 'Select': {
      const columns = checkQuery(scope, child(node, 'QueryExpression'));
      const name = dotted(node, 'Into');
      if (name) batch.temporaryTables.set(name, { name, kind: 'table', columns, rules: [] });
      else send(columns);
      return;
    }
    case 'Insert':
    case 'Update':
    case 'Delete':
    case 'Merge':
      send(checkWrite(scope, kind, child(node, `${kind}Specification`) ?? node));
      return;
    case 'Execute': {
      const callee = checkExecute(scope, child(node, 'ExecuteSpecification') ?? node);
      if (callee) batch.routine?.calls.push(callee);
      return;
    }
    case 'DeclareVariable': {
      // The values come first: one cannot use a variable of the same DECLARE.
      const declared = list(node, 'Declarations').map((element) => {
        const variable = { ...readVariable(batch, element), value: child(element, 'Value') };
        checkValue(scope, variable.value, variable.type);
        return [element, variable] as const;
      });
      for (const [element, variable] of declared) batch.declare(element, variable);
      return;
    }
    case 'DeclareTableVariable':
      declareTable(batch, child(node, 'Body') ?? node);
      return;
    case 'SetVariable':
      checkSetVariable(scope, node, child(node, 'Expression'));
      return;
    case 'DeclareCursor': {
      const select = child(node, 'CursorDefinition', 'Select');
      const columns = checkQuery(withCommonTables(scope, select), child(select, 'QueryExpression'));
      batch.cursors.set(text(node, 'Name'), columns?.length);
      return;
    }
    case 'FetchCursor': {
      const into = list(node, 'IntoVariables').map((variable) => checkExpression(scope, variable));
      if (into.length !== batch.cursors.get(text(node, 'Cursor', 'Name'))) {
        batch.report(
          node,
          'FETCH needs a declared cursor, and a variable for each of its columns.',
        );
      }
      return;
    }
  }

  const change = SCHEMA_CHANGES[node.type];
  if (change) change(batch, node);
  else if (MODULE.test(node.type)) batch.report(node, 'This must be alone in its batch. Add GO.');
  else if (PLAIN.includes(kind)) checkPlain(scope, node);
  else batch.report(node, `The checks cannot follow a ${node.type}. Add it to statements.ts.`);
}

function checkPlain(scope: Scope, node: Node): void {
  const number = child(node, 'ErrorNumber');
  if (number?.type === 'IntegerLiteral' && Number(text(number)) < 50000) {
    scope.batch.report(node, 'THROW takes a number of 50000 or more.');
  }
  if (node.type.endsWith('TransactionStatement') && has(node, 'Name')) {
    if (/^throw$/i.test(text(node, 'Name'))) scope.batch.report(node, 'Put ; before THROW.');
  }
  for (const part of children(node)) {
    if (part.type === 'StatementList') checkStatements(scope.batch, list(part, 'Statements'));
    else if (part.type.endsWith('Statement')) checkStatement(scope.batch, part);
    else checkExpression(scope, part);
  }
}
