import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RowOf } from '@mailroom/database';
import type { LeaseKey } from '@mailroom/lease';
import { Draft } from './draft';
import { parseFacts } from './facts';
import type { automationRoutines } from './routines';
import { statusOf } from './rule';

export type Subject = RowOf<typeof automationRoutines.begin.columns>;
export type Plan = Omit<RowOf<typeof automationRoutines.commit.parameters>, keyof LeaseKey>;

/** What the rules make of one event, oldest rule first. Each sees the edits of those before it. */
export async function planRuns(subject: Subject, signal: AbortSignal): Promise<Plan> {
  const { revision, digest, fact: trigger, occurredAt } = subject;
  const facts = parseFacts(subject.facts);
  const draft = new Draft(facts, { trigger, occurredAt }, signal);

  const runs = [];
  for (const rule of facts.rules) {
    await nextTurn();
    signal.throwIfAborted();
    if (draft.unmet(rule.when).length > 0) continue;
    const steps = await draft.apply(rule.steps, rule.id);
    runs.push({
      id: randomUUID(),
      automationId: rule.id,
      automationRevision: rule.revision,
      status: statusOf(steps),
      steps: JSON.stringify(steps),
    });
  }

  const { classification, tags, fields } = draft.labels;
  const edits =
    JSON.stringify(draft.labels) === JSON.stringify(facts.labels)
      ? { classification: null, tags: null, fields: null }
      : { classification, tags, fields: JSON.stringify(fields) };
  return { revision, digest, ...edits, runs, deliveries: draft.deliveries };
}
