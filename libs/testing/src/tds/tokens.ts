/** The parts of a reply, as MS-TDS 7.4 lays them out. */

export interface ResultSet {
  columns: Record<string, keyof typeof COLUMN_TYPES>;
  rows: unknown[][];
}

export interface ServerError {
  number: number;
  message?: string;
}

export const DONE = { final: 0x00, more: 0x01, error: 0x02, attention: 0x20 };

const DAY_MS = 86_400_000;
const DAYS_BEFORE_1970 = 719_162;
const COLLATION = [0x09, 0x04, 0xd0, 0x00, 0x34];

const join = (...parts: (Buffer | number[])[]): Buffer =>
  Buffer.concat(parts.map((part) => Buffer.from(part)));
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');
const shortText = (text: string): Buffer => join([text.length], utf16(text));
const token = (type: number, body: Buffer): Buffer => join([type], integer(body.length, 2), body);

function integer(value: number | bigint, bytes: number): Buffer {
  const buffer = Buffer.alloc(8);
  buffer.writeBigInt64LE(BigInt(value));
  return buffer.subarray(0, bytes);
}

/** A GUID's first three groups travel with their low byte first. This also undoes itself. */
export function guidOrder(bytes: Buffer): Buffer {
  const copy = Buffer.from(bytes);
  copy.subarray(0, 4).swap32();
  copy.subarray(4, 8).swap16();
  return copy;
}

interface ColumnType {
  description: number[];
  write(value: unknown): Buffer;
}

const fixed = (description: number[], write: (value: never) => Buffer): ColumnType => ({
  description,
  write(value) {
    const bytes = value === null ? [] : write(value as never);
    return join([bytes.length], bytes);
  },
});

const COLUMN_TYPES = {
  uniqueidentifier: fixed([0x24, 16], (id: string) =>
    guidOrder(Buffer.from(id.replaceAll('-', ''), 'hex')),
  ),
  int: fixed([0x26, 4], (value: number) => integer(value, 4)),
  bigint: fixed([0x26, 8], (value: number) => integer(value, 8)),
  bit: fixed([0x68, 1], (value: boolean) => integer(Number(value), 1)),
  datetime2: fixed([0x2a, 3], (time: Date) =>
    join(
      integer(time.getTime() % DAY_MS, 4),
      integer(Math.floor(time.getTime() / DAY_MS) + DAYS_BEFORE_1970, 3),
    ),
  ),
  nvarchar: {
    description: [0xe7, 0xff, 0xff, ...COLLATION],
    write(value) {
      if (value === null) return integer(-1, 8);
      const bytes = utf16(value as string);
      const chunk = bytes.length === 0 ? [] : join(integer(bytes.length, 4), bytes);
      return join(integer(bytes.length, 8), chunk, integer(0, 4));
    },
  },
} satisfies Record<string, ColumnType>;

export const done = (status: number): Buffer => join([0xfd], integer(status, 4), integer(0, 8));

/** A version, and whether the server insists on encryption or has none. */
export const prelogin = (encrypts: boolean): Buffer =>
  join([0, 0, 11, 0, 6], [1, 0, 17, 0, 1], [0xff], [15, 0, 0, 0, 0, 0], [encrypts ? 3 : 2]);

export const loginAccepted = (): Buffer =>
  join(
    token(0xe3, join([7, COLLATION.length], COLLATION, [0])),
    token(0xad, join([1, 0x74, 0, 0, 4], shortText('Stand-in'), [15, 0, 0, 0])),
    done(DONE.final),
  );

/** Asks for an access token to a resource. */
export function tokenWanted(resource: string): Buffer {
  const authority = utf16('https://login.invalid/tenant');
  const name = utf16(resource);
  const start = 4 + 2 * 9;
  const body = join(
    integer(2, 4),
    join([1], integer(authority.length, 4), integer(start, 4)),
    join([2], integer(name.length, 4), integer(start + authority.length, 4)),
    authority,
    name,
  );
  return join([0xee], integer(body.length, 4), body, done(DONE.final));
}

export function transactionChange(verb: 'BEGIN' | 'COMMIT' | 'ROLLBACK'): Buffer {
  const descriptor = join([8], integer(1, 8));
  if (verb === 'BEGIN') return token(0xe3, join([8], descriptor, [0]));
  return token(0xe3, join([verb === 'COMMIT' ? 9 : 10, 0], descriptor));
}

export function serverError({ number, message = `Error ${number}.` }: ServerError): Buffer {
  const stateAndClass = [1, 16];
  const text = join(integer(message.length, 2), utf16(message));
  const place = join(shortText('stand-in'), shortText(''), integer(1, 4));
  return token(0xaa, join(integer(number, 4), stateAndClass, text, place));
}

export function resultSet({ columns, rows }: ResultSet): Buffer {
  const types = Object.values(columns).map((name): ColumnType => COLUMN_TYPES[name]);
  const nullable = [0, 0, 0, 0, 1, 0];
  const descriptions = Object.entries(columns).map(([name, type]) =>
    join(nullable, COLUMN_TYPES[type].description, shortText(name)),
  );
  return join(
    join([0x81], integer(types.length, 2), ...descriptions),
    ...rows.map((row) => join([0xd1], ...types.map((type, index) => type.write(row[index])))),
    done(DONE.more),
  );
}
