interface ValueTypes {
  uuid: string;
  text: string;
  integer: number;
  bigint: number;
  boolean: boolean;
  timestamp: Date;
  json: object;
}

export type SqlType = keyof ValueTypes;

/** A type, a type that may be null (`uuid?`), or the closed set of words that a text may be. */
export type Field = SqlType | `${SqlType}?` | readonly string[];

/** Named in camelCase here, and in snake_case in SQL. */
export type Shape = Readonly<Record<string, Field>>;

type ValueOf<F extends Field> = F extends readonly (infer Word)[]
  ? Word
  : F extends `${infer Type extends SqlType}?`
    ? ValueTypes[Type] | null
    : ValueTypes[F & SqlType];

export type RowOf<S extends Shape> = { -readonly [Name in keyof S]: ValueOf<S[Name]> };

export function sqlType(field: Field): SqlType {
  return typeof field === 'string' ? (field.replace('?', '') as SqlType) : 'text';
}

export function sqlName(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** Check an id from outside before it is bound: a malformed one is an error in SQL. */
export function isUuid(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(value);
}
