import { dotted, has, list, text, type Node } from '../tree';
import type { Batch } from './scope';
import { addConstraint } from './rules';
import { checkGrant, checkPolicy } from './security';
import { alterTable, createTable, defineTable, dropConstraint, existingTable } from './tables';

/** How each statement that changes the schema is checked and applied to the catalog. */
export const SCHEMA_CHANGES: Record<string, ((batch: Batch, node: Node) => void) | undefined> = {
  CreateTableStatement: createTable,
  AlterTableAddTableElementStatement: alterTable,
  AlterTableAlterColumnStatement: alterTable,
  AlterTableDropTableElementStatement: alterTable,
  AlterTableConstraintModificationStatement: alterTable,
  AlterTableSetStatement: alterTable,
  CreateIndexStatement(batch, node) {
    const table = existingTable(batch, node, dotted(node, 'OnName'));
    if (table) addConstraint(batch, table, node);
  },
  DropIndexStatement(batch, node) {
    for (const clause of list(node, 'DropIndexClauses')) {
      const table = existingTable(batch, node, dotted(clause, 'Object'));
      if (table) dropConstraint(batch, table, node, text(clause, 'Index'));
    }
  },
  CreateTypeTableStatement(batch, node) {
    const name = dotted(node, 'Name');
    batch.catalog.tableTypes.set(name, defineTable(batch, name, node));
  },
  CreateSequenceStatement: ({ catalog }, node) => catalog.sequences.add(dotted(node, 'Name')),
  CreateRoleStatement(batch, node) {
    const name = text(node, 'Name');
    if (batch.catalog.roles.has(name)) batch.report(node, `The role ${name} exists already.`);
    batch.catalog.roles.add(name);
  },
  GrantStatement: checkGrant,
  RevokeStatement: checkGrant,
  CreateSecurityPolicyStatement: checkPolicy,
  AlterSecurityPolicyStatement: checkPolicy,
  DropFunctionStatement: drop,
  DropProcedureStatement: drop,
  DropTableStatement: drop,
  DropTriggerStatement: drop,
  DropViewStatement: drop,
};

function drop(batch: Batch, node: Node): void {
  const { relations, routines, grants, definitions } = batch.catalog;
  for (const name of list(node, 'Objects').map((object) => dotted(object))) {
    const holders = [relations, routines, grants, definitions, batch.temporaryTables];
    const held = holders.filter((holder) => holder.delete(name));
    if (held.length === 0 && !has(node, 'IsIfExists')) {
      batch.report(node, `There is no object ${name} at this point.`);
    }
    for (const table of relations.values()) {
      if (!table.rules?.some(({ references }) => references === name)) continue;
      batch.report(node, `A foreign key of ${table.name} still points at ${name}.`);
    }
  }
}
