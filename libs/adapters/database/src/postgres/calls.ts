import type { QueryRunner } from 'typeorm';
import { BATCH_LOCK_MS, SCHEMA, type BatchedCall } from '../dialect';
import type { Routine } from '../routine';
import { sqlName, sqlType, type SqlType } from '../shape';
import type { PooledClient } from './connection';

type Row = Record<string, unknown>;

const TYPE_NAMES: Record<SqlType, string> = {
  uuid: 'uuid',
  text: 'text',
  integer: 'integer',
  bigint: 'bigint',
  boolean: 'boolean',
  timestamp: 'timestamptz',
  json: 'json',
};

export function callStatement(routine: Routine): string {
  return `SELECT ${selected(routine)} FROM ${invocation(routine, (index) => `$${index + 1}`)}`;
}

// A condition that names no column is tested once, before the routine runs.
export function attributedStatement(routine: Routine): string {
  const actor = `$${Object.keys(routine.parameters).length + 1}::text`;
  return `${callStatement(routine)} WHERE (SELECT set_config('mailroom.actor', ${actor}, true)) IS NOT NULL`;
}

// TypeORM cannot name a statement, and a named one is parsed and planned only once. But it belongs
// to one server process, and behind a pooler the next call may get another.
export async function runCall(
  runner: QueryRunner,
  { name }: Pick<Routine, 'name'>,
  text: string,
  values: unknown[],
): Promise<Row[]> {
  const client = (await runner.connect()) as PooledClient;
  return (await client.query<Row>({ name: client.isDirect ? name : undefined, text, values })).rows;
}

export async function runBatch(
  runner: QueryRunner,
  routine: Routine,
  calls: BatchedCall[],
): Promise<Row[][]> {
  const name = `${routine.name}[]`;
  const json = JSON.stringify(calls.map(({ actor, values }) => [actor, ...values]));
  const answers = calls.map((): Row[] => []);
  for (const { $call, ...row } of await runCall(runner, { name }, batchStatement(routine), [
    json,
  ])) {
    answers[Number($call) - 1]?.push(row);
  }
  return answers;
}

// The join can only be a loop, which sets each call's actor just before it runs. As JSON, a batch of
// any size has the same plan.
export function batchStatement(routine: Routine): string {
  return `SELECT batch.position AS "$call", ${selected(routine)} FROM (
      SELECT given, position, set_config('mailroom.actor', given->>0, true)
      FROM jsonb_array_elements($1::jsonb) WITH ORDINALITY AS calls (given, position)
      WHERE (SELECT set_config('lock_timeout', '${BATCH_LOCK_MS}', true)) IS NOT NULL) batch,
    ${invocation(routine, (index) => `(batch.given->>${index + 1})`)}`;
}

function invocation({ name, parameters }: Routine, valueAt: (index: number) => string): string {
  const values = Object.entries(parameters).map(
    ([parameter, field], index) =>
      `p_${sqlName(parameter)} => ${valueAt(index)}::${TYPE_NAMES[sqlType(field)]}`,
  );
  return `${SCHEMA}.${name}(${values.join(', ')}) called`;
}

function selected({ columns }: Routine): string {
  return Object.keys(columns)
    .map((key) => `called.${sqlName(key)} AS "${key}"`)
    .join(', ');
}
