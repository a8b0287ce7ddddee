import { child, dotted, list, text, type Node } from '../tree';
import type { Batch } from './scope';
import { calledName, checkOwnFunction } from './functions';
import { scopeOf } from './rules';
import { existingTable } from './tables';

const PERMISSIONS: Record<string, string | undefined> = {
  procedure: 'EXECUTE',
  'scalar function': 'EXECUTE',
  'table function': 'SELECT',
  view: 'SELECT',
};

/** A GRANT or REVOKE on one object. */
export function checkGrant(batch: Batch, node: Node): void {
  const { catalog } = batch;
  const target = child(node, 'SecurityTargetObject');
  if (!['NotSpecified', 'Object'].includes(text(target, 'ObjectKind'))) return;
  const name = dotted(target, 'ObjectName', 'MultiPartIdentifier');
  const object = catalog.routines.get(name) ?? catalog.relations.get(name);
  if (!object) batch.report(node, `There is no object ${name} at this point.`);

  const granting = node.type === 'GrantStatement';
  for (const principal of list(node, 'Principals')) {
    const role = text(principal, 'Identifier') || 'public';
    if (granting && !catalog.roles.has(role)) batch.report(node, `There is no role ${role}.`);
    for (const words of list(node, 'Permissions')) {
      const permission = dotted(words).toUpperCase();
      if (granting && object && permission !== PERMISSIONS[object.kind]) {
        batch.report(node, `No role may have ${permission} on a ${object.kind}.`);
      }
      const grant = `${permission} to ${role}`;
      const others = catalog.grants.get(name)?.filter((held) => held !== grant) ?? [];
      catalog.grants.set(name, granting ? [...others, grant] : others);
    }
  }
}

export function checkPolicy(batch: Batch, node: Node): void {
  for (const action of list(node, 'SecurityPredicateActions')) {
    const table = existingTable(batch, action, dotted(action, 'TargetObjectName'));
    if (!table) continue;
    const call = child(action, 'FunctionCall');
    if (call) checkOwnFunction(scopeOf(batch, table), call, calledName(call), 'table function');

    const kind = text(action, 'SecurityPredicateType');
    const predicates = table.predicates ?? [];
    if (text(action, 'ActionType') === 'Create' && kind === 'Filter' && predicates.includes(kind)) {
      batch.report(action, `${table.name} has a filter predicate already.`);
    }
    table.predicates = [...predicates.filter((other) => other !== kind), ...(call ? [kind] : [])];
  }
}
