import { normalized } from '@mailroom/runtime';
import { MAX_FIELDS_BYTES, isObject } from './fields';

/** Says what is wrong with a value, worded to follow its name, or nothing if it is fine. */
export type Validator = (value: unknown) => string | undefined;

const MAX_FIELD_DEPTH = 8;
// Besides controls: half a surrogate pair, and the overrides that make "fdp.exe" read "exe.pdf".
const CONTROL_CHARACTER = /[\p{Cc}\p{Cs}\u202d\u202e]/u;

/** macOS sends accents as separate characters. One form makes equal text equal in SQL. */
export const canonical = (text: string): string => normalized(text, 'NFC');

export const textValidator =
  (maxLength: number): Validator =>
  (value) => {
    if (typeof value !== 'string') return 'must be a string';
    if (value.trim() === '') return 'must not be blank';
    if (canonical(value).length > maxLength) return `must have at most ${maxLength} characters`;
    return CONTROL_CHARACTER.test(value) ? 'must not contain control characters' : undefined;
  };

export const nameValidator: Validator = (value) =>
  textValidator(255)(value) ??
  (/[/\\]|^\.\.?$/.test(String(value))
    ? "must be the file's name alone, with no path parts"
    : undefined);

export const fieldsValidator: Validator = (value) => {
  if (!isObject(value)) return 'must be an object';
  return (
    valueFlaw(value, 1) ??
    (Buffer.byteLength(JSON.stringify(value)) > MAX_FIELDS_BYTES
      ? `must be at most ${MAX_FIELDS_BYTES} bytes of JSON`
      : undefined)
  );
};

function valueFlaw(value: unknown, depth: number): string | undefined {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return 'has a number too large to keep exactly; send it as a string';
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth > MAX_FIELD_DEPTH) return `must be nested at most ${MAX_FIELD_DEPTH} deep`;
  return Object.values(value)
    .map((inner) => valueFlaw(inner, depth + 1))
    .find(Boolean);
}
