import driver from 'mssql';
import type { QueryRunner } from 'typeorm';
import { SCHEMA } from '../dialect';
import type { Routine } from '../routine';
import { sqlName, sqlType, type SqlType } from '../shape';

type Row = Record<string, unknown>;

// Stated, since the driver would guess from each value, and the server plan for each guess.
const TEXT = driver.NVarChar(driver.MAX);
const TYPES: Record<SqlType, driver.ISqlType> = {
  uuid: driver.UniqueIdentifier(),
  text: TEXT,
  json: TEXT,
  integer: driver.Int(),
  bigint: driver.BigInt(),
  boolean: driver.Bit(),
  // As ISO text, which the server reads into datetime2 without rounding.
  timestamp: driver.NVarChar(30),
};

export function callStatement({ name, parameters }: Routine): string {
  const values = Object.keys(parameters).map((name, index) => `@p_${sqlName(name)} = @${index}`);
  return `EXEC ${SCHEMA}.${name} ${values.join(', ')}`.trim();
}

/** Goes to TypeORM's pool directly, as its runner would drop every result set but the first. */
export async function runCall(
  runner: QueryRunner,
  { parameters, columns }: Routine,
  statement: string,
  values: unknown[],
): Promise<Row[]> {
  const { master } = runner.dataSource.driver as unknown as { master: driver.ConnectionPool };
  const request = master.request();
  for (const [index, field] of Object.values(parameters).entries()) {
    request.input(String(index), TYPES[sqlType(field)], values[index]);
  }
  const { recordsets } = await request.query<Row>(statement);

  const names = Object.keys(columns).map((name) => [name, sqlName(name)] as const);
  return (recordsets as Row[][])
    .flat()
    .map((row) => Object.fromEntries(names.map(([name, column]) => [name, row[column]])));
}
