import { parseArgs } from 'node:util';
import { PLANTS } from './stack/plants';

export interface Plan {
  seed: number;
  /** At least this many. Uploads go on for as long as faults do. */
  uploads: number;
  /** Undefined is one of each sort. */
  faults: number | undefined;
  /** The sorts of fault to draw from. Empty is all. */
  only: string[];
  plants: string[];
  maxAttempts: number;
  leaseSeconds: number;
  /** Turns direct claims off. */
  queueOnly: boolean;
  /** Puts PgBouncer, in transaction mode, before the database. */
  pooler: boolean;
  /** One upload in so many uses every feature. The rest are plain, and only scanned. */
  featuresEvery: number;
  /** Adds a replica of each app that is never killed, and watches its memory. */
  memory: boolean;
  /** When to stop uploading and striking, however little is done. */
  minutes: number | undefined;
}

export const USAGE = `Usage: npm run drill -- [options]

  --seed N            Chooses the files and the schedule of faults (default 1)
  --uploads N         Upload at least this many files (default 100)
  --faults N          How many faults to inject (default: one of each sort)
  --only SORT,…       Inject only these sorts of fault
  --max-attempts N    The attempt ceiling (default 3)
  --lease N           The lease in seconds (default 2). Raise it on a slow machine
  --queue-only        Turn direct claims off, so that every job needs its message
  --pooler            Reach the database through PgBouncer, which must be installed
  --plant NAME,…      Plant bugs in a scratch copy: ${Object.keys(PLANTS).join(', ')}
  --features-every N  Only one upload in N gets text, rules and the like (default 1)
  --memory            Watch the memory of one more replica of each app, which is never killed
  --minutes N         Begin no upload or fault after this long, and check what was done
  --keep              Keep the folder of logs and evidence, even if all went well
  --json              Print the report as JSON

Exits 0 if every promise held, 1 if one was broken or an app's memory grew, and 2 if the drill
could not run, or not to its end.`;

interface Arguments {
  plan: Plan;
  keep: boolean;
  json: boolean;
  help: boolean;
}

export function readArguments(args: string[]): Arguments {
  const { values } = parseArgs({
    args,
    options: {
      seed: { type: 'string', default: '1' },
      uploads: { type: 'string', default: '100' },
      faults: { type: 'string' },
      only: { type: 'string', multiple: true, default: [] },
      'max-attempts': { type: 'string', default: '3' },
      lease: { type: 'string', default: '2' },
      'queue-only': { type: 'boolean', default: false },
      pooler: { type: 'boolean', default: false },
      plant: { type: 'string', multiple: true, default: [] },
      'features-every': { type: 'string', default: '1' },
      memory: { type: 'boolean', default: false },
      minutes: { type: 'string' },
      keep: { type: 'boolean', default: false },
      json: { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  const names = (lists: string[]): string[] => [...new Set(lists.flatMap((l) => l.split(',')))];
  const plan = {
    seed: wholeNumber('seed', values.seed, 0),
    uploads: wholeNumber('uploads', values.uploads, 1),
    faults: values.faults === undefined ? undefined : wholeNumber('faults', values.faults, 0),
    only: names(values.only),
    plants: names(values.plant),
    maxAttempts: wholeNumber('max-attempts', values['max-attempts'], 1),
    leaseSeconds: wholeNumber('lease', values.lease, 1),
    queueOnly: values['queue-only'],
    pooler: values.pooler,
    featuresEvery: wholeNumber('features-every', values['features-every'], 1),
    memory: values.memory,
    minutes: values.minutes === undefined ? undefined : wholeNumber('minutes', values.minutes, 1),
  };
  requireKnown('plant', plan.plants, Object.keys(PLANTS));
  return { plan, keep: values.keep, json: values.json, help: values.help };
}

export function requireKnown(flag: string, given: string[], known: string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new Error(`--${flag} takes ${known.join(', ')}; not ${JSON.stringify(unknown)}.`);
}

function wholeNumber(flag: string, text: string, least: number): number {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`--${flag} takes a whole number from ${least}, not ${JSON.stringify(text)}.`);
}
