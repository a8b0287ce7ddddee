import type { Routine } from '../catalog';
import { child, dotted, has, list, text, type Node } from '../tree';
import { readType } from './data-types';
import { checkQuery, withCommonTables } from './queries';
import { type Batch, type Variable, Scope } from './scope';
import { derivedTable } from './sources';
import { checkNewName, defineTable, existingTable } from './tables';
import { checkTransactions } from './transactions';

export const MODULE = /^(Create|CreateOrAlter|Alter)(Procedure|Function|View|Trigger)Statement$/;

/** A procedure, function, view or trigger. */
export function defineModule(batch: Batch, node: Node): void {
  const { catalog } = batch;
  const [, verb, noun] = MODULE.exec(node.type) ?? [];
  const name =
    dotted(node, 'ProcedureReference', 'Name') ||
    dotted(node, 'SchemaObjectName') ||
    dotted(node, 'Name');
  if (verb === 'Create' || !catalog.definitions.has(name)) checkNewName(batch, node, name);
  catalog.definitions.set(name, node);

  if (noun === 'View') {
    const columns = selectedColumns(batch, node, name);
    catalog.relations.set(name, { name, kind: 'view', columns, at: batch.at(node) });
    return;
  }

  const parameters = list(node, 'Parameters').map((parameter) => {
    const variable = readVariable(batch, parameter);
    batch.declare(parameter, variable);
    return {
      name: text(parameter, 'VariableName'),
      type: variable.type,
      optional: has(parameter, 'Value'),
      output: text(parameter, 'Modifier') === 'Output',
    };
  });
  const kind = noun === 'Trigger' ? 'trigger' : 'procedure';
  const routine: Routine = { name, kind, parameters, results: [], calls: [], at: batch.at(node) };
  const returned = child(node, 'ReturnType');
  if (returned) describeFunction(batch, routine, returned);
  if (noun === 'Trigger') attachTrigger(batch, node);
  catalog.routines.set(name, routine);

  batch.run.later.push(() => {
    if (catalog.routines.get(name) !== routine) return;
    batch.routine = routine;
    batch.run.nested.checkStatements(batch, list(node, 'StatementList', 'Statements'));
    checkTransactions(batch, node);
  });
}

export function readVariable(batch: Batch, node: Node): Variable {
  const table = batch.catalog.tableTypes.get(dotted(node, 'DataType', 'Name'));
  return table ? { table } : { type: readType(batch, child(node, 'DataType')) };
}

export function declareTable(batch: Batch, body: Node): Variable {
  const variable = { table: defineTable(batch, text(body, 'VariableName'), body) };
  batch.declare(body, variable);
  return variable;
}

function describeFunction(batch: Batch, routine: Routine, returned: Node): void {
  const body = child(returned, 'DeclareTableVariableBody');
  routine.kind = has(returned, 'DataType') ? 'scalar function' : 'table function';
  routine.returns = readType(batch, child(returned, 'DataType'));
  routine.columns = body
    ? declareTable(batch, body).table?.columns
    : selectedColumns(batch, returned, routine.name);
}

// A view or an inline function is bound when it is created, so all that it names must exist.
function selectedColumns(batch: Batch, node: Node, name: string): Routine['columns'] {
  const select = child(node, 'SelectStatement');
  const scope = withCommonTables(new Scope(batch), select);
  const columns = checkQuery(scope, child(select, 'QueryExpression'));
  return derivedTable(scope, node, name, columns).columns;
}

function attachTrigger(batch: Batch, node: Node): void {
  const table = existingTable(batch, node, dotted(node, 'TriggerObject', 'Name'));
  const verbs = list(node, 'TriggerActions').map((action) => text(action, 'TriggerActionType'));
  if (table) table.triggers = [...(table.triggers ?? []), ...verbs];
  batch.triggerTable = table;
}
