import type { Document, Mailroom, MailroomError } from '@mailroom/client';
import { EXIT_BLOCKED, EXIT_ERROR, EXIT_OK } from '../exit-codes';
import { print, printable, say } from '../terminal';
import { describeFailure } from './scan';

export type Outcome =
  | { kind: 'verdict'; file: string; document: Document }
  | { kind: 'failure'; file: string; failure: MailroomError };

/** Prints one file's outcome, and returns the exit code that it calls for. */
export function showOutcome(outcome: Outcome, api: Mailroom, json = false): number {
  const { file } = outcome;
  switch (outcome.kind) {
    case 'verdict': {
      const { id: documentId, currentVersion } = outcome.document;
      const { securityStatus, reason } = currentVersion;
      if (json) print(JSON.stringify({ file, documentId, securityStatus, reason }));
      else print(describeVerdict(file, outcome.document, api));
      return securityStatus === 'clean' ? EXIT_OK : EXIT_BLOCKED;
    }
    case 'failure': {
      const reason = outcome.failure.code;
      if (json) print(JSON.stringify({ file, documentId: null, securityStatus: null, reason }));
      say(
        `mailroom: Cannot upload ${printable(file)}: ${printable(describeFailure(outcome.failure))}`,
      );
      return EXIT_ERROR;
    }
  }
}

const STATUS_WIDTH = 'unscannable'.length;

export function describeVerdict(file: string, document: Document, api: Mailroom): string {
  const { securityStatus, reason, signature } = document.currentVersion;
  const detail =
    securityStatus === 'clean'
      ? `${api.url}/v1/documents/${document.id}/content`
      : `blocked: ${[reason, signature].filter(Boolean).join(', ')}`;
  return `${securityStatus.padEnd(STATUS_WIDTH)}  ${file}  ${detail}`;
}
