import { parseArgs } from 'node:util';
import { ConfigurationError } from '@mailroom/runtime';

export const CONTENDERS = ['mailroom', 'graphile-worker', 'pg-boss'] as const;
export type ContenderName = (typeof CONTENDERS)[number];

const PARTS: readonly string[] = [...CONTENDERS, 'memory', 'extraction'];

export const USAGE = `Usage: npm run bench -- [--quick] [--only NAME,…] [--json]

  --quick  One short round: a check that everything runs, not a measurement
  --only   Any of ${PARTS.join(', ')}
  --json   Print the report, with every round, as JSON`;

/** The work of one run. Counts are of documents, in each round, for each contender. */
export interface Plan {
  contenders: ContenderName[];
  rounds: number;
  warmUpCount: number;
  loadCount: number;
  idleCount: number;
  fileBytes: number;
  clients: number;
  scanConcurrency: number;
  /** Null leaves the memory measurement out. */
  largeFileBytes: number | null;
  /** Pages of the scanned PDF. Null leaves the extraction measurement out. */
  scannedPages: number | null;
}

const LOAD = { fileBytes: 100_000, clients: 16, scanConcurrency: 8 };
const FULL = {
  rounds: 3,
  warmUpCount: 300,
  loadCount: 500,
  idleCount: 15,
  largeFileBytes: 1e9,
  scannedPages: 3,
};
const QUICK = {
  rounds: 1,
  warmUpCount: 32,
  loadCount: 96,
  idleCount: 5,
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
    largeFileBytes: parts.includes('memory') ? size.largeFileBytes : null,
    scannedPages: parts.includes('extraction') ? size.scannedPages : null,
  };
  return { plan, json: values.json, help: values.help };
}

/** Each round starts with the next contender, so that none always has the freshest machine. */
export function orderOf(plan: Plan, round: number): ContenderName[] {
  const first = round % plan.contenders.length;
  return [...plan.contenders.slice(first), ...plan.contenders.slice(0, first)];
}
