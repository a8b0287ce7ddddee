import { Database } from '@mailroom/database';
import { DependencyUnavailable, Log, stackFrames } from '@mailroom/runtime';
import { BlobLost, BlobWithheld } from '@mailroom/storage';
import { findWorkspace } from '@mailroom/workspaces';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { Response } from 'express';
import type { Caller } from '../access/access';
import { workspaceInactive } from '../access/workspace-state';
import { RESPONSE_CLOSED, correlationIdOf } from './observe-requests';
import { Problem, contentBlocked, problemJson, type ProblemCode } from './problem';
import { discardBody } from './request-body';

const OUTAGES: Record<string, ProblemCode> = {
  issuer: 'issuer_unavailable',
  storage: 'storage_unavailable',
};

/** Turns whatever a route throws into a problem response (RFC 9457). */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  async catch(error: unknown, host: ArgumentsHost): Promise<void> {
    // The client has gone, which is no fault.
    if (error === RESPONSE_CLOSED) return;
    const response = host.switchToHttp().getResponse<Response>();
    const caller = response.locals.caller as Caller | undefined;
    const isExplained = error instanceof Problem || error instanceof DependencyUnavailable;
    const isLate = caller && !isExplained && (await this.isDeleted(caller.workspaceId));
    this.answer(response, isLate ? workspaceInactive('deleted') : error);
  }

  /** A slow request can outlast its workspace. A foreign key then refuses it, and that is no fault. */
  private async isDeleted(workspaceId: string): Promise<boolean> {
    const workspace = await findWorkspace(this.database, workspaceId).catch(() => undefined);
    return workspace?.state === 'deleted';
  }

  private answer(response: Response, error: unknown): void {
    const correlationId = correlationIdOf(response);
    const body = problemJson(problemOf(error), correlationId);
    const { code, status } = body;

    if (code === 'internal_error') {
      this.log.error({ correlationId, error, at: stackFrames(error) }, 'request failed');
    } else if (status >= 500 || error instanceof BlobLost || error instanceof BlobWithheld) {
      this.log.warn({ correlationId, error }, 'request failed');
    }
    response.locals.problem = code;
    // Part of a download has gone out. Cutting it is the only way left to say that it is not whole.
    if (response.headersSent) return void response.destroy();

    // RFC 6750: OAuth clients take this error as their cue to get a new token.
    const challenge = code.startsWith('token_') ? 'Bearer error="invalid_token"' : 'Bearer';
    if (status === 401) response.setHeader('WWW-Authenticate', challenge);
    if (status === 503 || code === 'content_pending') response.setHeader('Retry-After', '1');
    if (code === 'request_stalled') response.setHeader('Connection', 'close');
    response
      .status(status)
      .setHeader('Content-Type', 'application/problem+json')
      .end(JSON.stringify(body));
    discardBody(response.req);
  }
}

function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof BlobLost) return contentBlocked(error.reason);
  if (error instanceof BlobWithheld && error.reason === 'blob_archived') {
    return new Problem(
      'content_archived',
      "These bytes are in storage's archive tier. They are served again once an operator has rehydrated them.",
    );
  }
  if (error instanceof DependencyUnavailable) {
    const code = OUTAGES[error.dependency] ?? 'database_unavailable';
    return new Problem(code, `The ${error.dependency} is unavailable. Try again shortly.`);
  }
  if (error instanceof HttpException && error.getStatus() < 500) {
    return error.getStatus() === 404
      ? new Problem('not_found', 'No route has this method and path. See /openapi.json.')
      : new Problem('invalid_request', 'The path is not properly percent-encoded.');
  }
  return new Problem(
    'internal_error',
    "Mailroom failed. The correlation id finds the cause in the API's log.",
  );
}
