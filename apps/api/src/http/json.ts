import { buffer } from 'node:stream/consumers';
import { isObject } from '@mailroom/documents';
import { describeError } from '@mailroom/runtime';
import type { Request } from 'express';
import type { BodyLimits } from './body-limits';
import { Problem } from './problem';
import { atMost, bodyOf } from './request-body';

/** The body, whatever type it claims: `curl -d` calls JSON a form. */
export async function readJsonObject(
  request: Request,
  limits: BodyLimits,
): Promise<Record<string, unknown>> {
  return parseJsonObject(
    await readJsonText(bodyOf(request, limits), 'The body', limits),
    'The body',
  );
}

export async function readJsonText(
  chunks: AsyncIterable<Buffer>,
  what: string,
  limits: BodyLimits,
): Promise<string> {
  const bytes = await buffer(atMost(limits.jsonBytes, what, chunks));
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Problem('invalid_json', `${what} is not in UTF-8.`);
  }
}

export function parseJsonObject(text: string, what: string): Record<string, unknown> {
  let json: unknown;
  try {
    // Windows tools start a file with a byte order mark.
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new Problem('invalid_json', `${what} is not valid JSON: ${describeError(error)}`);
  }
  if (isObject(json)) return json;
  throw new Problem('invalid_json', `${what} must be a JSON object.`);
}
