import { MailroomError } from '@mailroom/client';

/** The API refused, and would refuse the same request again. */
export function isLasting(error: unknown): boolean {
  if (!(error instanceof MailroomError) || error.transient) return false;
  return error.status !== undefined && error.status >= 400 && error.status < 500;
}

export function describeError(error: unknown): string {
  if (error instanceof MailroomError && error.code === 'unreachable') {
    return 'Mailroom is not answering. Check your connection, and that it is running.';
  }
  return error instanceof Error ? error.message : String(error);
}
