import { sqlType, type RowOf, type Shape } from './shape';

/** A routine as its callers see it. The same description serves every dialect. */
export interface Routine<Parameters extends Shape = Shape, Columns extends Shape = Shape> {
  readonly name: string;
  readonly parameters: Parameters;
  readonly columns: Columns;
}

export function defineRoutine<const Parameters extends Shape, const Columns extends Shape>(
  name: string,
  parameters: Parameters,
  columns: Columns,
): Routine<Parameters, Columns> {
  return { name, parameters, columns };
}

/** A routine with its encoded arguments. */
export interface Call {
  routine: Routine;
  values: unknown[];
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
