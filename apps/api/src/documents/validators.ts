import {
  MAX_RETENTION_DAYS,
  MAX_TAGS,
  canonical,
  textValidator,
  type Validator,
} from '@mailroom/documents';
import { isISO8601 } from 'class-validator';

export const tagValidator = textValidator(100);

export const externalIdValidator: Validator = (value) =>
  textValidator(255)(value) ??
  (String(value).trim() === value ? undefined : 'must not begin or end with a space');

export const tagsValidator: Validator = (value) => {
  if (!Array.isArray(value) || value.length > MAX_TAGS)
    return `must be a list of up to ${MAX_TAGS} strings`;
  const flaw = value.map(tagValidator).find(Boolean);
  return flaw && `has a tag that ${flaw}`;
};

export const canonicalTag = (tag: string): string => canonical(tag).trim();
export const canonicalTags = (tags: string[]): string[] => [...new Set(tags.map(canonicalTag))];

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

const DAY_MS = 86_400_000;
// Room for a caller that means "now" by a slow clock. A time further back is more likely a slip.
const CLOCK_SKEW_MS = 5 * 60_000;

export const expiryValidator: Validator = (value) => {
  const flaw = timeValidator(typeof value === 'string' && !value.includes(' ') ? value : '');
  if (flaw) return flaw;
  const ahead = Date.parse(String(value)) - Date.now();
  if (ahead < -CLOCK_SKEW_MS) return 'is in the past. To remove the document now, delete it';
  return ahead > MAX_RETENTION_DAYS * DAY_MS
    ? `must be within ${MAX_RETENTION_DAYS} days. To keep the document for good, set legalHold`
    : undefined;
};
