import { MAX_FIELDS_BYTES, MAX_TAGS, isObject } from '@mailroom/documents';
import { normalized } from '@mailroom/runtime';
import { isISO8601 } from 'class-validator';
import type { Validator } from '../http/input';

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

export const tagValidator = textValidator(100);

export const externalIdValidator: Validator = (value) =>
  textValidator(255)(value) ??
  (String(value).trim() === value ? undefined : 'must not begin or end with a space');

export const nameValidator: Validator = (value) =>
  textValidator(255)(value) ??
  (/[/\\]|^\.\.?$/.test(String(value))
    ? "must be the file's name alone, with no path parts"
    : undefined);

export const tagsValidator: Validator = (value) => {
  if (!Array.isArray(value) || value.length > MAX_TAGS)
    return `must be a list of up to ${MAX_TAGS} strings`;
  const flaw = value.map(tagValidator).find(Boolean);
  return flaw && `has a tag that ${flaw}`;
};

export const canonicalTag = (tag: string): string => canonical(tag).trim();
export const canonicalTags = (tags: string[]): string[] => [...new Set(tags.map(canonicalTag))];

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

// A time needs its zone, or it would be read in the server's.
const TIME = /^[1-8]\d{3}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d))?$/;

/** An offset's plus sign arrives as a space unless the client has escaped it. */
export const restorePlus = (time: string): string => time.replace(/ (\d\d:?\d\d)$/, '+$1');

export const timeValidator: Validator = (value) => {
  const time = restorePlus(String(value));
  return TIME.test(time) && isISO8601(time, { strict: true }) && !Number.isNaN(Date.parse(time))
    ? undefined
    : 'must be an ISO 8601 time with its zone, such as 2026-03-01T09:30:00Z';
};
