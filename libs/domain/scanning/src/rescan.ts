import { defineRoutine, type Database, type RowOf } from '@mailroom/database';

const FILTER = {
  workspaceId: 'uuid?',
  since: 'timestamp?',
  before: 'timestamp?',
  engine: 'text?',
  signature: 'text?',
} as const;

export const rescanRoutines = {
  find: defineRoutine(
    'find_rescans',
    { ...FILTER, after: 'uuid?', limit: 'integer' },
    {
      workspaceId: 'uuid',
      documentId: 'uuid',
      currentVersion: 'integer',
      number: 'integer?',
      marked: 'boolean?',
      scanning: 'boolean',
    },
  ),
  start: defineRoutine(
    'start_rescans',
    {
      workspaceId: 'uuid',
      documentId: 'uuid',
      currentVersion: 'integer',
      numbers: 'json',
      appeal: 'boolean',
      correlationId: 'uuid',
    },
    { started: 'boolean' },
  ),
};

export interface RescanRequest {
  /** A signature makes each rescan an appeal: its clean result lifts the blob's mark. */
  filter: RowOf<typeof FILTER>;
  /** Also rescan bytes that a later upload has replaced. */
  superseded: boolean;
  dryRun: boolean;
  batchSize: number;
  correlationId: string;
}

/** What became of one selected blob. `number` is the last version on it before the rescan. */
export interface Rescan {
  documentId: string;
  number: number;
  outcome: 'started' | 'busy' | 'malicious' | 'superseded';
}

type Found = RowOf<typeof rescanRoutines.find.columns>;

/** Each document is one transaction, so stopping anywhere leaves nothing half done. */
export async function* rescan(database: Database, request: RescanRequest): AsyncIterable<Rescan> {
  const { filter, batchSize: limit } = request;
  let after: string | null = null;
  for (;;) {
    const rows: Found[] = await database.call(rescanRoutines.find, { ...filter, after, limit });
    if (rows.length === 0) return;

    let blobs: Found[] = [];
    for (const [index, row] of rows.entries()) {
      blobs.push(row);
      if (rows[index + 1]?.documentId === row.documentId) continue;
      yield* await rescanDocument(database, request, row, blobs);
      blobs = [];
      after = row.documentId;
    }
  }
}

async function rescanDocument(
  database: Database,
  { filter, superseded, dryRun, correlationId }: RescanRequest,
  document: Found,
  blobs: Found[],
): Promise<Rescan[]> {
  const appeal = filter.signature !== null;
  const decide = (number: number, marked: boolean | null): Rescan['outcome'] => {
    if (marked && !appeal) return 'malicious';
    if (number !== document.currentVersion && !superseded) return 'superseded';
    return document.scanning ? 'busy' : 'started';
  };
  const rescans = blobs.flatMap(({ documentId, number, marked }) =>
    number === null ? [] : { documentId, number, outcome: decide(number, marked) },
  );

  const due = rescans.filter(({ outcome }) => outcome === 'started');
  if (dryRun || due.length === 0) return rescans;
  const numbers = due.map(({ number }) => number);
  const values = { ...document, numbers, appeal, correlationId };
  const { started } = await database.callOne(rescanRoutines.start, values);
  if (!started) for (const overtaken of due) overtaken.outcome = 'busy';
  return rescans;
}
