import { parseArgs } from 'node:util';
import { ConfigurationError } from '@mailroom/runtime';

const CONTENDERS = ['mailroom', 'graphile-worker', 'pg-boss', 'ceiling', 'full-pipeline'] as const;
export type ContenderName = (typeof CONTENDERS)[number];

/** These also take PDFs and Word files. The peer's row shows what clamd alone adds. */
export const REAL_FILE_ROWS = {
  mailroom: 'mailroom, real files',
  'graphile-worker': 'graphile-worker, real files',
} as const;
export type RowName = ContenderName | (typeof REAL_FILE_ROWS)[keyof typeof REAL_FILE_ROWS];

const STUDIES = ['sql-path', 'scale', 'search', 'fairness', 'idle', 'overload'] as const;
export type StudyName = (typeof STUDIES)[number];

const PARTS: readonly string[] = [...CONTENDERS, 'memory', ...STUDIES, 'extraction'];

export const USAGE = `Usage: npm run bench -- [--quick] [--only NAME,…] [--json]

  --quick  One short round: a check that everything runs, not a measurement
  --only   Any of ${PARTS.join(', ')}
  --json   Print the report, with every round, as JSON`;

/** The work of one run. Counts are of documents, in each round, for each contender. */
export interface Plan {
  contenders: ContenderName[];
  studies: StudyName[];
  rounds: number;
  warmUpCount: number;
  loadCount: number;
  idleCount: number;
  /** The same three counts, for PDFs and Word files. */
  realFiles: { warmUpCount: number; loadCount: number; idleCount: number };
  fileBytes: number;
  clients: number;
  scanConcurrency: number;
  sqlPathJobs: number;
  /** In the large database. A tenth as many are waiting. */
  finishedJobs: number;
  /** Jobs that are not yet due, in another large database. */
  laterJobs: number;
  /** In a third. */
  storedEvents: number;
  /** In the large workspace, each of 500 words. */
  searchedDocuments: number;
  /** The longer of the two backlogs. */
  backlogJobs: number;
  /** Of each round at rest. The overload lasts four times as long. */
  watchSeconds: number;
  /** Null leaves the large file out. */
  largeFileBytes: number | null;
  /** Pages of the scanned PDF. Null leaves the extraction measurement out. */
  scannedPages: number | null;
}

const LOAD = { fileBytes: 100_000, clients: 16, scanConcurrency: 8 };
const FULL = {
  rounds: 5,
  warmUpCount: 300,
  loadCount: 500,
  idleCount: 15,
  realFiles: { warmUpCount: 16, loadCount: 48, idleCount: 4 },
  sqlPathJobs: 5000,
  finishedJobs: 1_000_000,
  laterJobs: 100_000,
  storedEvents: 1_000_000,
  searchedDocuments: Number(process.env.SEARCH_DOCUMENTS ?? 100_000),
  backlogJobs: 10_000,
  watchSeconds: 15,
  largeFileBytes: 1e9,
  scannedPages: 4,
};
const QUICK = {
  rounds: 1,
  warmUpCount: 32,
  loadCount: 96,
  idleCount: 5,
  realFiles: { warmUpCount: 8, loadCount: 16, idleCount: 2 },
  sqlPathJobs: 500,
  finishedJobs: 10_000,
  laterJobs: 10_000,
  storedEvents: 10_000,
  searchedDocuments: 2000,
  backlogJobs: 500,
  watchSeconds: 2,
  largeFileBytes: 1e8,
  scannedPages: 1,
};

export function readArguments(args: string[]): { plan: Plan; json: boolean; help: boolean } {
  const flag = { type: 'boolean', default: false } as const;
  const { values } = parseArgs({
    args,
    options: { quick: flag, json: flag, help: flag, only: { type: 'string' } },
  });
  const parts = values.only?.split(',') ?? PARTS;
  const unknown = parts.find((part) => !PARTS.includes(part));
  if (unknown !== undefined) {
    throw new ConfigurationError(`--only takes ${PARTS.join(', ')}, not "${unknown}".`);
  }
  const size = values.quick ? QUICK : FULL;
  const plan = {
    ...LOAD,
    ...size,
    contenders: CONTENDERS.filter((name) => parts.includes(name)),
    studies: STUDIES.filter((name) => parts.includes(name)),
    largeFileBytes: parts.includes('memory') ? size.largeFileBytes : null,
    scannedPages: parts.includes('extraction') ? size.scannedPages : null,
  };
  return { plan, json: values.json, help: values.help };
}

export const orderOf = (plan: Plan, round: number): ContenderName[] =>
  rotated(plan.contenders, round);

/** Every turn of every round. */
export function turnsOf<Side>(sides: readonly Side[], { rounds }: Plan): Side[] {
  return Array.from({ length: rounds }, (_, round) => rotated(sides, round)).flat();
}

/** Each round starts with the next side, so that none always has the freshest machine. */
function rotated<Side>(sides: readonly Side[], round: number): Side[] {
  const first = round % sides.length;
  return [...sides.slice(first), ...sides.slice(0, first)];
}
