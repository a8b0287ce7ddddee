import * as v from 'valibot';
import { KEY_SETTINGS } from './key-settings';

// These become role, queue and setting names. A kind ending in -poison would take another's queue.
const APP = text(/^(?=.{2,38}$)[a-z][a-z0-9]*(-[a-z0-9]+)*$/);
const KIND = text(/^(?=.{2,30}$)(?!.*-poison$)[a-z][a-z0-9]*(-[a-z0-9]+)*$/);
const FACT = text(/^(request|output(_unavailable)?\.\*|[a-z_]{1,49}\.[a-z0-9_-]{1,49})$/);
const ROUTINE = text(/^[a-z_]{1,63}$/);
const CONTAINER_RIGHTS = list(oneOf(['read', 'create', 'write', 'delete', 'list']));

const SCHEDULE = fields({
  /** The ceiling, unless an operator sets another. */
  attempts: count(100),
  /** Where the doubling of the wait between attempts stops. */
  longestWaitSeconds: count(86_400),
});

const JOB_KIND = v.pipe(
  fields({
    kind: KIND,
    /** The facts that start its jobs, or `request`. */
    subscribesTo: v.pipe(
      list(FACT),
      v.transform((facts) => [...new Set(facts)]),
    ),
    timeLimitSeconds: v.optional(count(86_400), 300),
    /** The routine that settles a job's subject when the job is given up or cancelled. */
    onAbandon: v.nullish(ROUTINE, null),
    /** The routine that makes a retried job's successor, where that is more than the same job again. */
    onRetry: v.nullish(ROUTINE, null),
    /** The routine that says, as a fact is published, whether it is worth a job. */
    onlyIf: v.nullish(ROUTINE, null),
    /** A ceiling of the kind's own, which JOB_MAX_ATTEMPTS does not change. */
    maxAttempts: v.nullish(count(100), null),
    /** For a kind whose failures can outlast the usual attempts. See `kindSetting`. */
    schedule: v.nullish(SCHEDULE, null),
    /** How many of its jobs may hold a lease, across all replicas and workspaces. */
    maxRunning: v.nullish(count(10_000), null),
    /** How long its handler may keep putting a job off, from the first time. */
    maxDeferSeconds: v.optional(count(30 * 86_400), 86_400),
    /** What a job leaves for its version. Unless it is given, it follows from the app's roles. */
    output: v.nullish(oneOf(['json', 'file', 'text', 'documents']), null),
  }),
  v.check(
    ({ maxAttempts, schedule }) => maxAttempts === null || schedule === null,
    'has a schedule, so its maxAttempts must be left out',
  ),
);

const CAPABILITY = fields({
  /** Database roles that the migrations define. */
  roles: list(text(/^mailroom_[a-z_]{1,50}$/)),
  /** Rights on every container that any app's manifest names. */
  everyContainer: CONTAINER_RIGHTS,
});

export const MANIFEST = fields({
  app: APP,
  ...CAPABILITY.entries,
  /** Rights by container, named without the `mailroom-` prefix. */
  containers: byName(KIND, CONTAINER_RIGHTS),
  /** Rights on the queues of all kinds. A worker's rights on its own queues need no mention. */
  everyQueue: list(oneOf(['add', 'inspect'])),
  /** Settings of keys, which provisioning makes and gives only to the apps that list them. */
  keys: list(oneOf(KEY_SETTINGS)),
  kinds: list(JOB_KIND),
  /** What the app holds only once an operator grants it, by the capability's name. */
  optional: byName(APP, CAPABILITY),
});

type Schema<Output> = v.GenericSchema<unknown, Output>;
type Message = (issue: v.BaseIssue<unknown>) => string;

/** Each message reads on from the name of its field. */
function mustBe(expected: string): Message {
  return ({ input }) => `must be ${expected}, not ${JSON.stringify(input)}`;
}

function text(pattern: RegExp): Schema<string> {
  const message = mustBe(`text that matches ${String(pattern)}`);
  return v.pipe(v.string(message), v.regex(pattern, message));
}

function oneOf<const Word extends string>(words: Word[]): Schema<Word> {
  return v.picklist(words, mustBe(`one of ${words.join(', ')}`));
}

function count(max: number): Schema<number> {
  const inRange = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(max));
  return v.message(inRange, mustBe(`a whole number from 1 to ${max}`));
}

function list<Item>(item: Schema<Item>): v.OptionalSchema<Schema<Item[]>, []> {
  return v.optional(v.array(item, mustBe('a list')), []);
}

function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, Message> {
  return v.strictObject(entries, (issue: v.BaseIssue<unknown>) => {
    if (issue.expected === 'Object') return mustBe('an object')(issue);
    if (issue.expected !== 'never') return 'is missing';
    return `is not known. The fields there are: ${Object.keys(entries).join(', ')}`;
  });
}

/** By way of a Map, since `v.record` would drop a container named `prototype` without a word. */
function byName<Value>(
  name: Schema<string>,
  value: Schema<Value>,
): v.NullishSchema<Schema<Record<string, Value>>, object> {
  const record = v.pipe(
    v.custom<object>((given) => typeof given === 'object', mustBe('an object')),
    v.transform((given) => new Map<unknown, unknown>(Object.entries(given))),
    v.map(name, value),
    v.transform((members) => Object.fromEntries(members)),
  );
  return v.nullish(record, {});
}
