import type { Parameter, Routine } from '../catalog';
import { child, dotted, has, list, text, type Node } from '../tree';
import { SYSTEM_PROCEDURES, words } from './built-ins';
import { checkExpression } from './expressions';
import { checkArgument } from './functions';
import { Batch, type Scope } from './scope';
import { renameColumn } from './tables';

const SOME_NAME = '[some name]';

/** Checks an EXEC, and returns the procedure if it is one of the schema's. */
export function checkExecute(scope: Scope, specification: Node): Routine | undefined {
  const { batch } = scope;
  const node = child(specification, 'ExecutableEntity') ?? specification;
  const reference = child(node, 'ProcedureReference');
  const name = dotted(reference, 'ProcedureReference', 'Name');
  const given = list(node, 'Parameters');
  const values = given.flatMap((argument) => list(argument, 'ParameterValue'));
  checkExpression(scope, child(specification, 'Variable'));

  if (name === '' || name === 'sys.sp_executesql') {
    const strings = list(node, 'Strings');
    for (const value of [...list(reference, 'ProcedureVariable'), ...strings, ...values]) {
      checkArgument(scope, value);
    }
    if (strings.length > 0) checkDynamic(batch, node, strings, []);
    if (name !== '') checkDynamic(batch, node, values.slice(0, 1), values.slice(1, 2));
    if (name !== '' && values[0]?.type === 'StringLiteral' && !has(values[0], 'IsNational')) {
      batch.report(node, `sp_executesql takes N'…', not '…'.`);
    }
    return undefined;
  }

  if (name === 'sys.sp_rename')
    renameColumn(
      batch,
      node,
      values.map((value) => text(value)),
    );
  const routine = batch.catalog.routines.get(name);
  const parameters = routine?.kind === 'procedure' ? routine.parameters : systemParameters(name);
  if (parameters) checkArguments(scope, node, name, parameters);
  else batch.report(node, `There is no procedure ${name}.`);
  return routine;
}

function checkArguments(scope: Scope, node: Node, name: string, parameters: Parameter[]): void {
  const { batch } = scope;
  const passed = new Set<Parameter>();
  for (const [index, argument] of list(node, 'Parameters').entries()) {
    const label = text(argument, 'Variable', 'Name');
    const parameter = label ? parameters.find((known) => known.name === label) : parameters[index];
    const value = child(argument, 'ParameterValue');
    checkArgument(scope, value, parameter?.type);
    if (value?.type === 'IdentifierLiteral') {
      batch.report(argument, `EXEC would pass ${text(value)} as a string. Use a variable.`);
    }
    if (!parameter) {
      batch.report(argument, `${name} has no parameter ${label || `number ${index + 1}`}.`);
      continue;
    }
    if (passed.has(parameter)) batch.report(argument, `${parameter.name} is passed twice.`);
    passed.add(parameter);
    if (has(argument, 'IsOutput') !== (parameter.output ?? false)) {
      const flaw = parameter.output ? 'needs OUTPUT, or its value is lost' : 'is not OUTPUT';
      batch.report(argument, `${parameter.name} of ${name} ${flaw}.`);
    }
  }
  for (const parameter of parameters) {
    if (parameter.optional || passed.has(parameter)) continue;
    batch.report(node, `${name} is called without ${parameter.name}.`);
  }
}

function systemParameters(name: string): Parameter[] | undefined {
  const all = SYSTEM_PROCEDURES[name];
  if (all === undefined) return undefined;
  return words(all).map((word) => ({ name: word.replace('?', ''), optional: word.endsWith('?') }));
}

/** SQL made of literals is checked in full. With a QUOTENAME in it, it is only parsed. */
function checkDynamic(outer: Batch, node: Node, pieces: Node[], declarations: Node[]): void {
  const [sql, parameters] = [pieces, declarations].map((nodes) => evaluate(outer, nodes));
  if (sql === undefined || parameters === undefined) return;
  const batch = new Batch(outer.run, () => `${outer.at(node)}: in dynamic SQL`);
  batch.routine = outer.routine;
  for (const [name, table] of outer.temporaryTables) batch.temporaryTables.set(name, table);
  if (parameters)
    batch.run.nested.checkText(batch, `DECLARE ${parameters.replace(/\s+OUT(PUT)?\b/gi, '')}`);
  batch.run.nested.checkText(batch, sql, { parseOnly: sql.includes(SOME_NAME) });
}

function evaluate(batch: Batch, nodes: (Node | undefined)[], depth = 0): string | undefined {
  const pieces = nodes.map((node) => {
    // A variable that is appended to refers to itself.
    if (!node || depth > 50) return undefined;
    if (node.type === 'StringLiteral') return text(node);
    if (node.type === 'VariableReference') {
      return evaluate(batch, [batch.variables.get(text(node, 'Name'))?.value], depth + 10);
    }
    if (node.type === 'BinaryExpression') {
      const sides = [child(node, 'FirstExpression'), child(node, 'SecondExpression')];
      return evaluate(batch, sides, depth + 1);
    }
    const name = text(node, 'FunctionName').toUpperCase();
    if (name === 'CONCAT') return evaluate(batch, list(node, 'Parameters'), depth + 1);
    return name === 'QUOTENAME' && list(node, 'Parameters').length === 1 ? SOME_NAME : undefined;
  });
  return pieces.includes(undefined) ? undefined : pieces.join('');
}
