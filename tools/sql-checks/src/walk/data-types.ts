import type { DataType } from '../catalog';
import { dotted, list, text, type Node } from '../tree';
import type { Batch } from './scope';

/** Each type's family, named as TypeScript's descriptions name it, and its bytes (for each unit). */
const TYPES: Record<string, [family: string, bytes: number] | undefined> = {
  bit: ['boolean', 1],
  tinyint: ['integer', 1],
  smallint: ['integer', 2],
  int: ['integer', 4],
  bigint: ['bigint', 8],
  decimal: ['decimal', 17],
  numeric: ['decimal', 17],
  real: ['float', 4],
  float: ['float', 8],
  char: ['text', 1],
  varchar: ['text', 1],
  nchar: ['text', 2],
  nvarchar: ['text', 2],
  binary: ['binary', 1],
  varbinary: ['binary', 1],
  uniqueidentifier: ['uuid', 16],
  date: ['date', 3],
  datetime2: ['timestamp', 8],
  datetimeoffset: ['timestamp', 10],
  sql_variant: ['variant', 8016],
};

/** In rising precedence. */
const NUMBERS = ['boolean', 'integer', 'bigint', 'decimal', 'float'];

export const familyOf = (type?: DataType): string | undefined => TYPES[type?.name ?? '']?.[0];

export const bytesOf = ({ name, length = 1 }: DataType): number => (TYPES[name]?.[1] ?? 0) * length;

export function spell(type?: DataType): string {
  const length = type?.length === Infinity ? 'max' : type?.length;
  return `${type?.name ?? '?'}${length === undefined ? '' : `(${length})`}`;
}

export function readType(batch: Batch, node: Node | undefined): DataType | undefined {
  if (!node) return undefined;
  const name = dotted(node, 'Name').toLowerCase().replace('integer', 'int');
  if (name === 'sysname') return { name: 'nvarchar', length: 128 };
  const family = familyOf({ name });
  if (family === undefined) {
    batch.report(node, `The type ${name} is unknown. Use one of ${Object.keys(TYPES).join(', ')}.`);
    return undefined;
  }
  if (family !== 'text' && family !== 'binary') return { name };

  const size = text(list(node, 'Parameters')[0]).toLowerCase();
  if (size === '') batch.report(node, `${name} needs a length, or it silently gets 1 or 30.`);
  const type = { name, length: size === 'max' || size === '' ? Infinity : Number(size) };
  if (type.length < Infinity && bytesOf(type) > 8000) {
    batch.report(node, `${spell(type)} is over 8,000 bytes. Use max.`);
  }
  return type;
}

/** The type of a CASE or a sum over these, by precedence. */
export function commonType(types: (DataType | undefined)[]): DataType | undefined {
  const known = types.filter((type) => type?.name !== 'null');
  if (known.includes(undefined)) return undefined;
  const order = ['binary', 'text', 'uuid', ...NUMBERS, 'date', 'timestamp', 'variant'];
  const rank = (type?: DataType): number => order.indexOf(familyOf(type) ?? '');
  const [highest] = known.sort((left, right) => rank(right) - rank(left));
  return { name: highest?.name ?? 'null' };
}

/** Reports two types between which SQL Server has no implicit conversion. */
export function checkMeeting(batch: Batch, node: Node, left?: DataType, right?: DataType): void {
  const groups = [left, right].map((type) => {
    const family = familyOf(type) ?? '';
    return NUMBERS.includes(family) ? 'number' : family.replace('date', 'timestamp');
  });
  const strict = groups.every((group) => ['number', 'timestamp', 'uuid'].includes(group));
  if (strict && groups[0] !== groups[1]) {
    batch.report(node, `${spell(left)} and ${spell(right)} do not convert to each other.`);
  }
}

export function checkAssignment(batch: Batch, value: Node, from?: DataType, to?: DataType): void {
  checkMeeting(batch, value, from, to);
  checkWord(batch, value, to);
  if (from?.name === 'sql_variant' && to && to.name !== from.name) {
    batch.report(value, `sql_variant needs a CAST to become ${spell(to)}.`);
  }
  if (value.type === 'StringLiteral' && text(value).length > (to?.length ?? Infinity)) {
    batch.report(value, `'${text(value)}' does not fit in ${spell(to)}.`);
  }
}

/** A misspelt status would match no row, or break the constraint. */
export function checkWord(batch: Batch, value: Node | undefined, type?: DataType): void {
  if (value?.type === 'StringLiteral' && type?.words?.includes(text(value)) === false) {
    batch.report(value, `'${text(value)}' is not among the column's ${type.words.join(', ')}.`);
  }
}
