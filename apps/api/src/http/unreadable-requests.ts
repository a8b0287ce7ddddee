import { randomUUID } from 'node:crypto';
import { maxHeaderSize } from 'node:http';
import type { Duplex } from 'node:stream';
import { errorCode, type Log } from '@mailroom/runtime';
import type { Response } from 'express';
import { responseOn } from './connection';
import { correlationIdOf } from './observe-requests';
import { Problem, problemJson } from './problem';

/** Answers what Node's parser refuses with a problem, where Node would send a bare status. */
export function refuseUnreadable(log: Log): (error: Error, socket: Duplex) => void {
  return (error, socket) => {
    const response = responseOn(socket) as Response | undefined;
    const problem = problemOf(errorCode(error) ?? '');
    if (problem && socket.writable && !response?.headersSent) {
      const json = problemJson(
        problem,
        response?.locals ? correlationIdOf(response) : randomUUID(),
      );
      const { status, title, correlationId } = json;
      const body = JSON.stringify(json);
      const head = [
        `HTTP/1.1 ${status} ${title}`,
        'Connection: close',
        'Content-Type: application/problem+json',
        `Content-Length: ${Buffer.byteLength(body)}`,
        `X-Correlation-Id: ${correlationId}`,
      ];
      socket.write([...head, '', body].join('\r\n'));
      log.info({ correlationId, status, problem: problem.code }, 'unreadable request');
    }
    // At once, so that a route still reading this body cannot go on to accept it.
    socket.destroy();
  };
}

/** Nothing for a client that has gone. */
function problemOf(code: string): Problem | undefined {
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT') {
    return new Problem('request_stalled', 'The request took too long to arrive.');
  }
  if (code === 'HPE_HEADER_OVERFLOW') {
    return new Problem(
      'head_too_large',
      `The URL and headers are over ${maxHeaderSize} bytes. Send long metadata as a form part.`,
    );
  }
  if (!code.startsWith('HPE_') || code === 'HPE_INVALID_EOF_STATE') return undefined;
  return new Problem(
    'invalid_request',
    `This is not valid HTTP (${code}). In a URL, percent-encode spaces and all that is not ASCII.`,
  );
}
