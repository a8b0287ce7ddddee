import driver from 'mssql';
import type { QueryRunner } from 'typeorm';
import { BATCH_LOCK_MS, SCHEMA, type BatchedCall } from '../dialect';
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

export function callStatement({ name, parameters }: Routine, valuesBefore = 0): string {
  const values = Object.keys(parameters).map(
    (name, index) => `@p_${sqlName(name)} = @${valuesBefore + index}`,
  );
  return `EXEC ${SCHEMA}.${name} ${values.join(', ')}`.trim();
}

// The context outlasts the call, so every call of an attributing pool sets it, if only to nothing.
export function attributedStatement(routine: Routine): string {
  return `DECLARE @actor nvarchar(4000) = NULLIF(@${Object.keys(routine.parameters).length}, N'');
    EXEC sys.sp_set_session_context N'mailroom.actor', @actor; ${callStatement(routine)}`;
}

export async function runCall(
  runner: QueryRunner,
  routine: Routine,
  statement: string,
  values: unknown[],
): Promise<Row[]> {
  const sets = await send(runner, routine, statement, [values]);
  return sets.flat().map((row) => renamed(routine, row));
}

/** Each call takes its arguments and then its actor. A row with the one column `$call` opens its answer. */
export function batchStatement(routine: Routine, size: number): string {
  const width = Object.keys(routine.parameters).length + 1;
  const calls = Array.from(
    { length: size },
    (_, index) => `SET @actor = NULLIF(@${(index + 1) * width - 1}, N'');
    EXEC sys.sp_set_session_context N'mailroom.actor', @actor;
    SELECT ${index} AS [$call]; ${callStatement(routine, index * width)};`,
  );
  // Both settings end with the statement, since the driver sends it through sp_executesql.
  return `SET XACT_ABORT ON; SET LOCK_TIMEOUT ${BATCH_LOCK_MS}; DECLARE @actor nvarchar(4000);
    BEGIN TRANSACTION; ${calls.join(' ')} COMMIT;`;
}

export async function runBatch(
  runner: QueryRunner,
  routine: Routine,
  calls: BatchedCall[],
): Promise<Row[][]> {
  const values = calls.map((call) => [...call.values, call.actor]);
  const sets = await send(runner, routine, batchStatement(routine, calls.length), values);
  const answers: Row[][] = [];
  for (const row of sets.flat()) {
    if ('$call' in row) answers.push([]);
    else answers.at(-1)?.push(renamed(routine, row));
  }
  return answers;
}

/** Goes to TypeORM's pool or transaction directly, as its runner would drop every result set but the first. */
async function send(
  runner: QueryRunner,
  routine: Routine,
  statement: string,
  calls: unknown[][],
): Promise<Row[][]> {
  const { master } = runner.dataSource.driver as unknown as { master: driver.ConnectionPool };
  const { databaseConnection } = runner as unknown as { databaseConnection: driver.Transaction };
  const request = (runner.isTransactionActive ? databaseConnection : master).request();
  const fields = Object.values(routine.parameters);
  const inputs = calls.flatMap((values) =>
    // An actor comes after the routine's own arguments.
    values.map((value, index) => ({ value, type: TYPES[sqlType(fields[index] ?? 'text')] })),
  );
  for (const [index, { type, value }] of inputs.entries())
    request.input(String(index), type, value);
  return (await request.query<Row>(statement)).recordsets;
}

function renamed({ columns }: Routine, row: Row): Row {
  return Object.fromEntries(Object.keys(columns).map((name) => [name, row[sqlName(name)]]));
}
