import type { Database } from '@mailroom/database';
import type { DatabaseServer } from './database-server';

type Values = Record<string, unknown>;
export type Row = Record<string, unknown>;

/** A time that has passed on any clock. Planting it spares a test from waiting. */
export const LONG_AGO = '2000-01-01T00:00:00.000Z';

/** Reads and plants rows as the owner, across workspaces, in SQL that every dialect accepts. */
export class Tables {
  constructor(
    private readonly owner: Database,
    private readonly server: DatabaseServer,
  ) {}

  rows(table: string, where: Values = {}): Promise<Row[]> {
    return this.run(`SELECT * FROM mailroom.${table} WHERE ${this.condition(where, 0)}`, where);
  }

  async row(table: string, where: Values): Promise<Row> {
    const [row, ...others] = await this.rows(table, where);
    if (row && others.length === 0) return row;
    throw new Error(
      `${table} has ${row ? 'several rows' : 'no row'} with ${JSON.stringify(where)}.`,
    );
  }

  async update(table: string, changes: Values, where: Values = {}): Promise<void> {
    const assignments = this.pairs(changes, 0);
    const condition = this.condition(where, assignments.length);
    await this.run(
      `UPDATE mailroom.${table} SET ${assignments.join(', ')} WHERE ${condition}`,
      changes,
      where,
    );
  }

  async names(): Promise<string[]> {
    const tables = await this.owner.query<{ name: string }>(
      `SELECT TABLE_NAME AS name FROM INFORMATION_SCHEMA.TABLES
       WHERE TABLE_SCHEMA = 'mailroom' AND TABLE_TYPE = 'BASE TABLE'`,
    );
    return tables.map(({ name }) => name);
  }

  /** Every row, of every table, that holds this text anywhere. */
  async mentioning(text: string): Promise<Record<string, Row[]>> {
    const found: Record<string, Row[]> = {};
    for (const table of await this.names()) {
      const rows = (await this.rows(table)).filter((row) => JSON.stringify(row).includes(text));
      if (rows.length > 0) found[table] = rows;
    }
    return found;
  }

  private pairs(values: Values, offset: number): string[] {
    return Object.keys(values).map(
      (name, index) => `${name} = ${this.server.placeholder(offset + index)}`,
    );
  }

  private condition(where: Values, offset: number): string {
    return this.pairs(where, offset).join(' AND ') || '1 = 1';
  }

  private run(sql: string, ...values: Values[]): Promise<Row[]> {
    return this.owner.transaction(async (query) => {
      await query(this.server.setContext('background', 'on'));
      return query<Row>(
        sql,
        values.flatMap((group) => Object.values(group)),
      );
    });
  }
}
