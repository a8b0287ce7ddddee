import { setTimeout as delay } from 'node:timers/promises';
import {
  ConfigurationError,
  DependencyUnavailable,
  backoffMs,
  describeError,
} from '@mailroom/runtime';
import { DataSource, type EntitySchema, type QueryRunner } from 'typeorm';
import { chooseDialect } from './choose-dialect';
import type { ConnectionLimits, Dialect, Fault } from './dialect';

export interface PoolOptions extends Partial<ConnectionLimits> {
  views?: EntitySchema[];
}

const TRIES = 4;
const RETRY_BACKOFF = { firstMs: 50, capMs: 1000 };
const OUTAGES: Fault[] = ['unavailable', 'refused', 'transient'];

/** The connections of one login. Whatever may pass with time leaves it as DependencyUnavailable. */
export class Pool {
  private readonly uses = new Set<Promise<unknown>>();

  constructor(
    readonly dialect: Dialect,
    readonly url: string,
    private readonly source: DataSource,
  ) {}

  static async open(url: string, options: PoolOptions): Promise<Pool> {
    const dialect = await chooseDialect(url);
    const source = new DataSource({
      ...dialect.connectionOptions(url, { poolSize: 4, ...options }),
      entities: options.views ?? [],
      synchronize: false,
      // Otherwise a forgotten value would drop its condition and match every row.
      invalidWhereValuesBehavior: { undefined: 'throw', null: 'throw' },
    });
    try {
      return new Pool(dialect, url, await source.initialize());
    } catch (error) {
      const cause = `${describeError(error)}. Check DATABASE_URL.`;
      throw ['unavailable', 'transient'].includes(dialect.classify(error))
        ? new DependencyUnavailable('database', cause)
        : new ConfigurationError(`The database refused the connection: ${cause}`);
    }
  }

  /** `work` must be one transaction: it runs again if the server says that it undid it. */
  use<Result>(work: (runner: QueryRunner) => Promise<Result>): Promise<Result> {
    const use = this.withRetries(work).finally(() => this.uses.delete(use));
    this.uses.add(use);
    return use;
  }

  /** Lets the calls in flight finish first. */
  async retire(): Promise<void> {
    await Promise.allSettled(this.uses);
    await this.close();
  }

  close(): Promise<void> {
    return this.source.destroy();
  }

  private async withRetries<Result>(
    work: (runner: QueryRunner) => Promise<Result>,
  ): Promise<Result> {
    for (let tries = 1; ; tries += 1) {
      const runner = this.source.createQueryRunner();
      let connection: { held: unknown } | undefined;
      try {
        connection = { held: await runner.connect() };
        return await work(runner);
      } catch (error) {
        const fault = connection ? this.dialect.classify(error) : 'refused';
        if (!OUTAGES.includes(fault)) throw error;
        if (fault === 'unavailable') this.dialect.discard?.(connection?.held);
        if (fault !== 'transient' || tries === TRIES) {
          throw new DependencyUnavailable('database', describeError(error));
        }
      } finally {
        await runner.release();
      }
      await delay(backoffMs(tries, RETRY_BACKOFF));
    }
  }
}
