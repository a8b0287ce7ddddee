import { child, list, text, type Node } from '../tree';
import type { Batch } from './scope';

/** How many transactions the routine may have open at a point. Empty where no path arrives. */
type Depths = number[];

interface Exits {
  /** Every depth passed on the way, as an error may jump to CATCH from any. */
  seen: Depths;
  breaks: Depths;
  continues: Depths;
}

const DEEPEST = 3;

/** Follows every path. An uncaught THROW is no leak, since XACT_ABORT rolls back. */
export function checkTransactions(batch: Batch, routine: Node): void {
  const exits = { seen: [], breaks: [], continues: [] };
  if (follow(batch, child(routine, 'StatementList'), [0], exits).some((depth) => depth > 0)) {
    batch.report(routine, 'A path reaches the end with its transaction open.');
  }
}

function follow(batch: Batch, node: Node | undefined, from: Depths, exits: Exits): Depths {
  const depths = [...new Set(from)];
  const through = (part: string, start: Depths, to = exits): Depths =>
    follow(batch, child(node, part), start, to);
  exits.seen.push(...depths);

  switch (node?.type) {
    case 'StatementList':
      return list(node, 'Statements').reduce((at, next) => follow(batch, next, at, exits), depths);
    case 'BeginEndBlockStatement':
      return through('StatementList', depths);
    case 'BeginTransactionStatement':
      return depths.map((depth) => Math.min(depth + 1, DEEPEST));
    case 'CommitTransactionStatement':
      if (depths.includes(0)) batch.report(node, 'A path reaches COMMIT with no transaction.');
      return depths.map((depth) => Math.max(depth - 1, 0));
    case 'RollbackTransactionStatement':
      // With a name, it goes back to a savepoint.
      return text(node, 'Name') ? depths : depths.map(() => 0);
    case 'ReturnStatement':
      if (depths.some((depth) => depth > 0))
        batch.report(node, 'RETURN leaves a transaction open.');
      return [];
    case 'ThrowStatement':
      return [];
    case 'BreakStatement':
    case 'ContinueStatement':
      (node.type === 'BreakStatement' ? exits.breaks : exits.continues).push(...depths);
      return [];
    case 'IfStatement': {
      const asks = asksIfOpen(child(node, 'Predicate'));
      const where = (open: boolean): Depths => depths.filter((at) => !asks || at > 0 === open);
      return [...through('ThenStatement', where(true)), ...through('ElseStatement', where(false))];
    }
    case 'WhileStatement': {
      const loop: Exits = { seen: exits.seen, breaks: [], continues: [] };
      const again = [...depths, ...through('Statement', depths, loop), ...loop.continues];
      const after = [...again, ...through('Statement', again, loop)];
      return isAlwaysTrue(child(node, 'Predicate')) ? loop.breaks : [...after, ...loop.breaks];
    }
    case 'TryCatchStatement': {
      const tried: Exits = { ...exits, seen: [] };
      const passed = through('TryStatements', depths, tried);
      return [...passed, ...through('CatchStatements', tried.seen)];
    }
    default:
      return depths;
  }
}

/** `@@TRANCOUNT > 0` or `XACT_STATE() <> 0`. */
function asksIfOpen(test: Node | undefined): boolean {
  const subject =
    text(test, 'FirstExpression', 'Name') || text(test, 'FirstExpression', 'FunctionName');
  return (
    /^(@@TRANCOUNT|XACT_STATE)$/i.test(subject) &&
    /^(GreaterThan$|NotEqual)/.test(text(test, 'ComparisonType')) &&
    text(test, 'SecondExpression') === '0'
  );
}

function isAlwaysTrue(test: Node | undefined): boolean {
  const sides = ['FirstExpression', 'SecondExpression'].map((side) => text(test, side));
  return text(test, 'ComparisonType') === 'Equals' && sides.join() === '1,1';
}
