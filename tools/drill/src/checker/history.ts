// All that the checker knows. Times are milliseconds on the one clock that every part shares.

import type { MemorySample } from './memory';

export interface History {
  maxAttempts: number;
  /** The kinds that each app's manifest declares. */
  kindsOf: Record<string, string[]>;
  /** Seen by the clients. */
  uploads: Upload[];
  downloads: Download[];
  /** Seen by triggers, in order. Only what committed is here. */
  jobChanges: JobChange[];
  verdicts: Verdict[];
  /** Seen on the wire. */
  scans: Scan[];
  blobReads: BlobRead[];
  messages: Record<string, Message>;
  /** Seen inside each process that is never killed. */
  memory: Record<string, MemorySample[]>;
  /** Seen at the end. */
  poisonBodies: string[];
  /** By the blob's name, WORKSPACE/BLOB. */
  storedMd5: Record<string, string>;
  trespasses: Trespass[];
}

/** A file that was answered 202. */
export interface Upload {
  file: string;
  sha256: string;
  infected: boolean;
  workspaceId: string;
  documentId: string;
  resumed?: true;
  /** If it has one, its bytes are checked in storage at the end, and are not downloaded. */
  md5?: string;
  deleteAskedAt?: number;
  deletedAt?: number;
}

export interface Download {
  documentId: string;
  askedAt: number;
  answeredAt: number;
  status: number;
  /** Null if the body was cut short. */
  sha256: string | null;
  /** Made after everything had settled. */
  final: boolean;
}

export interface JobChange {
  jobId: string;
  kind: string;
  workspaceId: string;
  documentId: string | null;
  eventId: string;
  eventType: string;
  /** Null when the job is made. */
  from: string | null;
  to: string;
  /** It was given a fresh lease token. */
  isStart: boolean;
  /** When the lease that it had until now runs out. */
  leaseUntil: number | null;
  /** When the statement arrived, and when it made the change. */
  askedAt: number;
  at: number;
  /** The process, as APP#REPLICA. */
  by: string;
}

export interface Verdict {
  versionId: string;
  jobId: string;
  documentId: string;
  blobId: string;
  number: number;
  status: string;
  at: number;
  by: string;
}

export interface Scan {
  file: string;
  /** When clamd answered that it had found nothing. */
  passedAt?: number;
}

interface BlobRead {
  blobId: string;
  at: number;
  by: string;
}

interface Message {
  queue: string;
  body: string;
  firstReceivedAt: number;
  /** When a worker first asked to delete it. */
  acknowledgedAt?: number;
}

/** A try, with one app's credentials, at something outside its manifest. */
export interface Trespass {
  app: string;
  action: string;
  refused: boolean;
}

export interface Breach {
  promise: 1 | 2 | 3 | 4 | 5;
  rule: string;
  /** What to look for in the history and the logs. */
  subject: string;
}

export const ENDED = ['succeeded', 'needs_attention', 'cancelled'];

export const appOf = (process: string): string => process.replace(/#\d+$/, '');

/** A lookup of the items that share a key, in their order. */
export function indexBy<Item>(
  items: Item[],
  keyOf: (item: Item) => string | null,
): (key: string) => Item[] {
  const groups = new Map<string | null, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return (key) => groups.get(key) ?? [];
}
