import type { Relation } from '../catalog';
import { has, list, text, type Node } from '../tree';
import type { Batch } from './scope';

/** The hints on one table of a query. */
export function checkHints(batch: Batch, node: Node, { name, rules = [] }: Relation): void {
  const hints = list(node, 'TableHints');
  const indexes = hints
    .flatMap((hint) => list(hint, 'IndexValues'))
    .filter((index) => has(index, 'Identifier'))
    .map((index) => text(index));
  for (const index of indexes) {
    if (!rules.some((rule) => rule.name === index)) {
      batch.report(node, `${name} has no index ${index}.`);
    }
  }

  const kinds = hints.map((hint) => text(hint, 'HintKind'));
  if (!kinds.includes('ReadPast')) return;
  if (!kinds.includes('ReadCommittedLock')) {
    batch.report(node, 'Under read committed snapshot, READPAST needs READCOMMITTEDLOCK.');
  }
  // Writers lock the clustered row first. One who starts from another index deadlocks with them.
  const hasOtherIndex = rules.some(
    ({ kind, clustered }) => !clustered && ['index', 'unique', 'primary key'].includes(kind),
  );
  const key = rules.find(({ clustered }) => clustered)?.name;
  if (hasOtherIndex && key && !indexes.includes(key)) {
    batch.report(
      node,
      `READPAST could lock a row of another index. Find the rows without locks, then join ${name} ` +
        `to them with FORCESEEK, INDEX (${key}).`,
    );
  }
}
