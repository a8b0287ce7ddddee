import type { Document, Explanation, Job, Mailroom, Version } from '@mailroom/client';
import { UNDECIDED } from '../documents/verdict';
import { readStory } from './read-story';

export interface DocumentState {
  document: Document;
  /** The version through which the current bytes are open, if they are. */
  served: Version | undefined;
  /** Oldest first. */
  jobs: Job[];
  /** For admins. */
  story: Explanation | undefined;
}

/** A document whose bytes are open. */
export type OpenDocument = DocumentState & { served: Version };

export async function readDocument(
  client: Mailroom,
  id: string,
  isAdmin: boolean,
  signal: AbortSignal,
): Promise<DocumentState> {
  // The jobs first, so that the document shows all that the finished ones did.
  const story = isAdmin ? await readStory(client, id, signal) : undefined;
  const query = { documentId: id, limit: 100 };
  const jobs =
    story?.jobs ?? (await client.call('GET /v1/jobs', { query, signal })).items.toReversed();
  const document = await client.call('GET /v1/documents/{id}', { path: { id }, signal });
  return { document, served: await findServed(client, document, signal), jobs, story };
}

/** Clean bytes stay open for as long as a rescan has given no verdict about them. */
async function findServed(
  client: Mailroom,
  { id, currentVersion: current, latestCleanVersion: number }: Document,
  signal: AbortSignal,
): Promise<Version | undefined> {
  if (number === current.number) return current;
  if (number === null || current.origin !== 'rescan') return undefined;
  if (!UNDECIDED.includes(current.securityStatus)) return undefined;
  const input = { path: { id, number }, signal };
  const clean = await client.call('GET /v1/documents/{id}/versions/{number}', input);
  return clean.sha256 === current.sha256 ? clean : undefined;
}
