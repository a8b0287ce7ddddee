import type { Dialect } from '../dialect';
import { administration } from './administration';
import { inspectAuthority } from './authority';
import { attributedStatement, batchStatement, callStatement, runBatch, runCall } from './calls';
import { connectionOptions } from './connection';
import { classify } from './faults';
import { migrating } from './migrating';
import { recovery } from './recovery';

// A pooled connection keeps its context, so both values are set in every transaction.
const ENTER_WORKSPACE = `
  DECLARE @workspace_id uniqueidentifier = @0;
  EXEC sys.sp_set_session_context N'mailroom.workspace_id', @workspace_id;
  EXEC sys.sp_set_session_context N'mailroom.background', N'off';`;

/** How TypeORM's runner takes a transaction's statements one at a time. */
interface StatementQueue {
  lock: { acquire(): Promise<() => void> };
}

export const mssql: Dialect = {
  name: 'mssql',
  connectionOptions,
  callStatement,
  attributedStatement,
  runCall,
  batchStatement,
  runBatch,
  async enterWorkspace(query, workspaceId) {
    await query(ENTER_WORKSPACE, [workspaceId]);
  },
  async rollBack(runner) {
    // The driver refuses while a statement runs, and would keep the transaction open for good.
    const release = await (runner as unknown as StatementQueue).lock.acquire();
    // Always, as only this frees the connection. It fails if the server has rolled back already.
    await runner.rollbackTransaction().catch(() => undefined);
    release();
  },
  classify,
  inspectAuthority,
  migrating,
  administration,
  recovery,
};
