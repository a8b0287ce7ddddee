import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { isObject } from '@mailroom/documents';
import { describeError } from '@mailroom/runtime';
import {
  UseGuards,
  applyDecorators,
  type ExecutionContext,
  type RawBodyRequest,
} from '@nestjs/common';
import { ApiConsumes } from '@nestjs/swagger';
import type { Request } from 'express';
import type { BodyLimits } from './body-limits';
import { Problem } from './problem';
import { atMost, bodyOf } from './request-body';

/** Refuses a body of any other type, before it is read. */
export function SentOnlyAs(...types: string[]): MethodDecorator {
  const canActivate = (context: ExecutionContext): boolean => {
    if (context.switchToHttp().getRequest<Request>().is(types) !== false) return true;
    throw new Problem('unsupported_media_type', `Send the body as ${types.join(' or ')}.`);
  };
  return applyDecorators(ApiConsumes(...types), UseGuards({ canActivate }));
}

/** A JSON body as it was sent. It is kept, so that a signature is checked on what is then parsed. */
export async function readRawJson(
  request: RawBodyRequest<Request>,
  limits: BodyLimits,
): Promise<Buffer> {
  request.rawBody ??= await buffer(atMost(limits.jsonBytes, 'The body', bodyOf(request, limits)));
  return request.rawBody;
}

/** The body, whatever type it claims: `curl -d` calls JSON a form. */
export async function readJsonObject(
  request: Request,
  limits: BodyLimits,
): Promise<Record<string, unknown>> {
  return parseJsonObject(textOf(await readRawJson(request, limits), 'The body'), 'The body');
}

export async function readJsonText(
  chunks: AsyncIterable<Buffer>,
  what: string,
  limits: BodyLimits,
): Promise<string> {
  return textOf(await buffer(atMost(limits.jsonBytes, what, chunks)), what);
}

function textOf(bytes: Buffer, what: string): string {
  if (isUtf8(bytes)) return bytes.toString();
  throw new Problem('invalid_json', `${what} is not in UTF-8.`);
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
