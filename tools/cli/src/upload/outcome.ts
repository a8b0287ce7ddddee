import { EXIT_BLOCKED, EXIT_ERROR, EXIT_OK } from '../exit-codes';
import { print, printable, say } from '../terminal';
import type { ApiClient, Document, FileFailure } from './api-client';

export type Outcome =
  | { kind: 'verdict'; file: string; document: Document }
  | { kind: 'failure'; file: string; failure: FileFailure };

/** Prints one file's outcome, and returns the exit code that it calls for. */
export function showOutcome(outcome: Outcome, api: ApiClient, json = false): number {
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
      const { code: reason, message } = outcome.failure;
      if (json) print(JSON.stringify({ file, documentId: null, securityStatus: null, reason }));
      say(`mailroom: Cannot upload ${printable(file)}: ${printable(message)}`);
      return EXIT_ERROR;
    }
  }
}

const STATUS_WIDTH = 'unscannable'.length;

export function describeVerdict(file: string, document: Document, api: ApiClient): string {
  const { securityStatus, reason, signature } = document.currentVersion;
  const detail =
    securityStatus === 'clean'
      ? api.contentUrl(document.id)
      : `blocked: ${[reason, signature].filter(Boolean).join(', ')}`;
  return `${securityStatus.padEnd(STATUS_WIDTH)}  ${file}  ${detail}`;
}
