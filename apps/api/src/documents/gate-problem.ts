import type { GateAnswer, OpenContent } from '@mailroom/documents';
import { Problem, contentBlocked, notFound } from '../http/problem';

/** Why the gate is not open. `number` is the version that was asked for, if any. */
export function gateProblem(gate: Exclude<GateAnswer, OpenContent>, number?: number): Problem {
  switch (gate.outcome) {
    case 'pending':
      return new Problem(
        'content_pending',
        'The scan is not finished. Wait for it with ?wait= on the document.',
      );
    case 'blocked':
      return contentBlocked(gate.reason);
    case 'not_found':
      return notFound(number === undefined ? 'document' : 'version');
  }
}
