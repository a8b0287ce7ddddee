import { sqlType, type RowOf, type Shape } from './shape';

/** A routine as its callers see it. The same description serves every dialect. */
export interface Routine<Parameters extends Shape = Shape, Columns extends Shape = Shape> {
  readonly name: string;
  readonly parameters: Parameters;
  readonly columns: Columns;
  readonly isBatched?: boolean;
}

export function defineRoutine<const Parameters extends Shape, const Columns extends Shape>(
  name: string,
  parameters: Parameters,
  columns: Columns,
): Routine<Parameters, Columns> {
  return { name, parameters, columns };
}

/**
 * Lets concurrent calls of a routine share a round trip and a transaction. It suits one that is called
 * for every document, is quick, and enters its own workspace.
 */
export function batched<Definition extends Routine>(routine: Definition): Definition {
  return { ...routine, isBatched: true };
}

export function encodeArguments(routine: Routine, values: Record<string, unknown>): unknown[] {
  return Object.entries(routine.parameters).map(([name, field]) => {
    const value = values[name];
    if (value === undefined) throw new TypeError(`${routine.name} was called without ${name}.`);
    if (value instanceof Date) return value.toISOString();
    return value !== null && sqlType(field) === 'json' ? JSON.stringify(value) : value;
  });
}

/** Drivers return a bigint as a string. Ours are sizes and counts, which a number holds exactly. */
export function decodeRow<Columns extends Shape>(
  columns: Columns,
  row: Record<string, unknown>,
): RowOf<Columns> {
  for (const [name, field] of Object.entries(columns)) {
    if (row[name] !== null && sqlType(field) === 'bigint') row[name] = Number(row[name]);
  }
  return row as RowOf<Columns>;
}
