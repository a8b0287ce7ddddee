import { AsyncLocalStorage } from 'node:async_hooks';
import type { EntityManager, QueryRunner } from 'typeorm';
import { CallBatches } from './call-batches';
import type { BatchedCall, Dialect, Hints, Query } from './dialect';
import { Pool, type PoolOptions } from './pool';
import { Rotation } from './rotation';
import { decodeRow, encodeArguments, type Routine } from './routine';
import type { RowOf, Shape } from './shape';

export interface DatabaseOptions extends PoolOptions {
  /** Runs on a changed URL before the switch to it. If it rejects, the old login stays in use. */
  vet?: (candidate: Database) => Promise<void>;
  /** Told of each switch, or of why one did not happen. */
  onRotation?: (error?: unknown) => void;
  /** Whom the current call is made for. Its events name that actor, in place of the login. */
  actor?: () => string | undefined;
  /** Whether concurrent calls of a `batched` routine may share a transaction. */
  batches?: boolean;
}

type Row = Record<string, unknown>;

/** A database under one login at a time. No method holds a connection after it returns. */
export class Database {
  readonly dialect: Dialect;
  private readonly statements = new Map<Routine, string>();
  private readonly batches: Map<Routine, CallBatches<BatchedCall, Row[]>> | undefined;
  private readonly rotation: Rotation;
  private readonly actor: DatabaseOptions['actor'];
  private readonly enclosing = new AsyncLocalStorage<QueryRunner>();
  private hints: Hints | undefined;

  constructor(pool: Pool, url = (): string => pool.url, options: DatabaseOptions = {}) {
    this.dialect = pool.dialect;
    this.actor = options.actor;
    this.batches = options.batches ? new Map() : undefined;
    this.rotation = new Rotation(pool, url, {
      ...options,
      vet: async (candidate) => options.vet?.(new Database(candidate)),
      report: (error) => {
        if (error === undefined) this.hints?.reconnect();
        options.onRotation?.(error);
      },
    });
  }

  /** Given a function, it moves to whatever URL that returns later, with no failed call. */
  static async connect(
    url: string | (() => string),
    options: DatabaseOptions = {},
  ): Promise<Database> {
    const latest = typeof url === 'string' ? (): string => url : url;
    return new Database(await Pool.open(latest(), options), latest, options);
  }

  /** Calls a routine in one round trip, which is also its transaction. A `batched` one may share both. */
  async call<Parameters extends Shape, Columns extends Shape>(
    routine: Routine<Parameters, Columns>,
    values: RowOf<Parameters>,
  ): Promise<RowOf<Columns>[]> {
    const call = { values: encodeArguments(routine, values), actor: this.actor?.() ?? '' };
    const rows = await (this.batchesOf(routine)?.add(call) ?? this.callAlone(routine, call));
    return rows.map((row) => decodeRow(routine.columns, row));
  }

  /** Calls a routine that always answers with one row. */
  async callOne<Parameters extends Shape, Columns extends Shape>(
    routine: Routine<Parameters, Columns>,
    values: RowOf<Parameters>,
  ): Promise<RowOf<Columns>> {
    const [row] = await this.call(routine, values);
    if (row === undefined) throw new Error(`${routine.name} returned no row.`);
    return row;
  }

  /** Reads through TypeORM, in a transaction that row-level security confines to the workspace. */
  read<Result>(
    workspaceId: string,
    work: (manager: EntityManager) => Promise<Result>,
  ): Promise<Result> {
    return this.transaction(async (query, manager) => {
      await this.dialect.enterWorkspace(query, workspaceId);
      return work(manager);
    });
  }

  /** Raw SQL belongs to this lib and to tests. Everything else calls routines or reads views. */
  readonly query: Query = (sql, parameters) =>
    this.use((runner) => queryOn(runner)(sql, parameters));

  /** After a deadlock `work` runs again, so it must have no effect outside the database. */
  transaction<Result>(
    work: (query: Query, manager: EntityManager) => Promise<Result>,
  ): Promise<Result> {
    return this.inTransaction((runner) => work(queryOn(runner), runner.manager));
  }

  /**
   * Makes one transaction of all the calls and reads that `work` makes. It holds a connection, so
   * `work` must wait for nothing else, and like `transaction` it may be run again.
   */
  atomically<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.inTransaction((runner) => this.enclosing.run(runner, work));
  }

  /**
   * Calls `onHint` when something may have changed on the channel, and returns how often to poll
   * anyway: a hint can be lost, and not every server sends them, nor any through a pooler.
   */
  onHint(channel: string, onHint: () => void): { pollMs: number } {
    if (!this.rotation.pool.isBehindPooler) {
      this.hints ??= this.dialect.openHints?.(() => this.rotation.pool.url);
    }
    this.hints?.listen(channel, onHint);
    return { pollMs: this.hints ? 1000 : 200 };
  }

  async close(): Promise<void> {
    await this.hints?.close();
    await this.rotation.close();
  }

  private callAlone(routine: Routine, { values, actor }: BatchedCall): Promise<Row[]> {
    const statement =
      this.statements.get(routine) ??
      this.dialect[this.actor ? 'attributedStatement' : 'callStatement'](routine);
    this.statements.set(routine, statement);
    const bound = this.actor ? [...values, actor] : values;
    return this.use((runner) => this.dialect.runCall(runner, routine, statement, bound));
  }

  private batchesOf(routine: Routine): CallBatches<BatchedCall, Row[]> | undefined {
    if (!routine.isBatched || this.enclosing.getStore()?.isTransactionActive) return undefined;
    if (this.batches?.has(routine) === false) {
      const batches = new CallBatches<BatchedCall, Row[]>({
        one: (call) => this.callAlone(routine, call),
        many: (calls) =>
          this.rotation.pool.use((runner) => this.dialect.runBatch(runner, routine, calls)),
      });
      this.batches.set(routine, batches);
    }
    return this.batches?.get(routine);
  }

  private use<Result>(work: (runner: QueryRunner) => Promise<Result>): Promise<Result> {
    const runner = this.enclosing.getStore();
    return runner?.isTransactionActive ? work(runner) : this.rotation.pool.use(work);
  }

  private inTransaction<Result>(work: (runner: QueryRunner) => Promise<Result>): Promise<Result> {
    return this.use(async (runner) => {
      if (runner.isTransactionActive) return work(runner);
      await runner.startTransaction();
      try {
        const result = await work(runner);
        await runner.commitTransaction();
        return result;
      } catch (error) {
        await this.dialect.rollBack(runner, error);
        throw error;
      }
    });
  }
}

function queryOn(runner: QueryRunner): Query {
  return async <Row>(sql: string, parameters?: unknown[]) =>
    // On SQL Server, a statement that selects nothing has no records at all.
    ((await runner.query(sql, parameters, true)).records as Row[] | undefined) ?? [];
}
