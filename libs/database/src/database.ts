import { ConfigurationError, DependencyUnavailable, describeError } from '@mailroom/runtime';
import { DataSource, type EntityManager, type EntitySchema, type QueryRunner } from 'typeorm';
import { chooseDialect } from './choose-dialect';
import type { ConnectionLimits, Dialect, Hints, Query } from './dialect';
import { decodeRow, encodeArguments, type Routine } from './routine';
import type { RowOf, Shape } from './shape';

export interface DatabaseOptions extends Partial<ConnectionLimits> {
  views?: EntitySchema[];
}

/** A pool of connections under one login. No method holds a connection after it returns. */
export class Database {
  private readonly statements = new Map<Routine, string>();
  private hints: Hints | undefined;

  constructor(
    readonly dialect: Dialect,
    private readonly url: string,
    private readonly source: DataSource,
  ) {}

  static async connect(url: string, options: DatabaseOptions = {}): Promise<Database> {
    const dialect = chooseDialect(url);
    const source = new DataSource({
      ...dialect.connectionOptions(url, { poolSize: 4, ...options }),
      entities: options.views ?? [],
      synchronize: false,
      // Otherwise a forgotten value would drop its condition and match every row.
      invalidWhereValuesBehavior: { undefined: 'throw', null: 'throw' },
    });
    try {
      return new Database(dialect, url, await source.initialize());
    } catch (error) {
      const cause = `${describeError(error)}. Check DATABASE_URL.`;
      throw dialect.classify(error) === 'unavailable'
        ? new DependencyUnavailable('database', cause)
        : new ConfigurationError(`The database refused the connection: ${cause}`);
    }
  }

  /** Calls a routine in one round trip, which is also its transaction. */
  async call<Parameters extends Shape, Columns extends Shape>(
    routine: Routine<Parameters, Columns>,
    values: RowOf<Parameters>,
  ): Promise<RowOf<Columns>[]> {
    const statement = this.statements.get(routine) ?? this.dialect.callStatement(routine);
    this.statements.set(routine, statement);
    const encoded = encodeArguments(routine, values);
    const rows = await this.withConnection((runner) =>
      this.dialect.runCall(runner, routine, statement, encoded),
    );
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
    this.withConnection((runner) => queryOn(runner)(sql, parameters));

  transaction<Result>(
    work: (query: Query, manager: EntityManager) => Promise<Result>,
  ): Promise<Result> {
    return this.withConnection(async (runner) => {
      await runner.startTransaction();
      try {
        const result = await work(queryOn(runner), runner.manager);
        await runner.commitTransaction();
        return result;
      } catch (error) {
        if (this.dialect.classify(error) !== 'unavailable') await runner.rollbackTransaction();
        throw error;
      }
    });
  }

  /**
   * Calls `onHint` when something may have changed on the channel, and returns how often to poll
   * anyway: a hint can be lost, and not every server sends them.
   */
  onHint(channel: string, onHint: () => void): { pollMs: number } {
    this.hints ??= this.dialect.openHints?.(() => this.url);
    this.hints?.listen(channel, onHint);
    return { pollMs: this.hints ? 1000 : 200 };
  }

  async close(): Promise<void> {
    await this.hints?.close();
    await this.source.destroy();
  }

  private async withConnection<Result>(
    work: (runner: QueryRunner) => Promise<Result>,
  ): Promise<Result> {
    const runner = this.source.createQueryRunner();
    let connection: unknown;
    try {
      connection = await runner.connect();
      return await work(runner);
    } catch (error) {
      if (connection !== undefined && this.dialect.classify(error) !== 'unavailable') throw error;
      if (connection !== undefined) this.dialect.discard(connection);
      throw new DependencyUnavailable('database', describeError(error));
    } finally {
      await runner.release();
    }
  }
}

function queryOn(runner: QueryRunner): Query {
  return async <Row>(sql: string, parameters?: unknown[]) =>
    (await runner.query(sql, parameters, true)).records as Row[];
}
