import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  MAX_FIELDS_BYTES,
  MAX_TAGS,
  mergePatch,
  versionJson,
  type Fields,
} from '@mailroom/documents';
import type { DueRule, Subject, Labels } from './subject';
import type { Matcher } from './matching/matcher';
import {
  RULE_LIMIT_MS,
  type Conditions,
  type Step,
  type StepOutcome,
  type StepRecord,
  type Trigger,
} from './rule';

export interface RuleEvent {
  trigger: Trigger;
  occurredAt: Date;
}

export interface PlannedDelivery {
  id: string;
  destinationId: string;
  body: string;
}

/** A document as the steps so far would leave it. Nothing here has any effect. */
export class Draft {
  labels: Labels;
  readonly deliveries: PlannedDelivery[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly event: RuleEvent,
    private readonly matcher: Matcher,
    private readonly ruleLimitMs = RULE_LIMIT_MS,
  ) {
    this.labels = subject.labels;
  }

  /** The conditions that do not hold. */
  async unmet(when: Conditions): Promise<(keyof Conditions)[]> {
    const { matcher, subject } = this;
    const tests: Record<keyof Conditions, (given: string) => boolean | Promise<boolean>> = {
      nameMatches: (glob) => matcher.matchesGlob(glob, subject.name),
      contentType: (glob) => matcher.matchesGlob(glob, subject.version.contentType),
      textContains: (phrase) => matcher.contains(subject.text ?? '', phrase),
      hasTag: (tag) => this.labels.tags.includes(tag),
    };
    const unmet: (keyof Conditions)[] = [];
    for (const name of Object.keys(tests) as (keyof Conditions)[]) {
      const given = when[name];
      if (given !== undefined && !(await tests[name](given))) unmet.push(name);
    }
    return unmet;
  }

  /** Whether a step so far has added the tag. */
  hasGained(tag: string | undefined): boolean {
    if (tag === undefined) return false;
    return this.labels.tags.includes(tag) && !this.subject.labels.tags.includes(tag);
  }

  /**
   * A step that is skipped or fails does not stop the next. But a rule that runs out of time does
   * nothing at all, so that it delivers no half-filled document, and can be run again.
   */
  async apply({
    id,
    steps,
    earlierSteps,
  }: Omit<DueRule, 'revision' | 'when'>): Promise<StepRecord[]> {
    const before = { labels: this.labels, deliveries: this.deliveries.length };
    const endsAtMs = this.matcher.spentMs + this.ruleLimitMs;
    // An earlier release went on after the time limit. What it did then is not done again.
    const taken = earlierSteps.filter(({ reason }) => reason !== 'time_limit');
    const takenRecord = (step: Step): StepRecord | undefined =>
      taken.find((record) => isDeepStrictEqual(record.step, step));

    const records: StepRecord[] = [];
    for (const [index, step] of steps.entries()) {
      const record = takenRecord(step) ?? {
        step,
        ...(await this.take(step, `${id}/${index}`, endsAtMs)),
      };
      if (record.reason === 'time_limit') {
        this.labels = before.labels;
        this.deliveries.length = before.deliveries;
        return steps.map((other) =>
          other === step
            ? record
            : (takenRecord(other) ?? { step: other, outcome: 'skipped', reason: 'time_limit' }),
        );
      }
      records.push(record);
    }
    return records;
  }

  private take(step: Step, stepKey: string, endsAtMs: number): StepOutcome | Promise<StepOutcome> {
    switch (step.type) {
      case 'add_tag':
        return this.edit({ tags: [...new Set([...this.labels.tags, step.tag])] });
      case 'set_field':
        return 'pattern' in step
          ? this.copyFromText(step.field, step.pattern, endsAtMs - this.matcher.spentMs)
          : this.setField(step.field, step.value);
      case 'classify':
        return this.edit({ classification: step.classification });
      case 'deliver':
        return this.deliver(step.destinationId, stepKey);
    }
  }

  private async copyFromText(
    field: string,
    pattern: string,
    limitMs: number,
  ): Promise<StepOutcome> {
    // Versions are read in any order, and an older one must not overwrite what a newer one says.
    if (this.subject.superseded) return { outcome: 'skipped', reason: 'superseded' };

    const search = await this.matcher.capture(this.subject.text ?? '', pattern, limitMs);
    if (search.outcome === 'found') {
      return { ...this.setField(field, search.value), value: search.value };
    }
    return {
      outcome: search.outcome === 'no_match' ? 'skipped' : 'failed',
      reason: search.outcome,
    };
  }

  private setField(field: string, value: unknown): StepOutcome {
    return this.edit({ fields: mergePatch(this.labels.fields, { [field]: value }) as Fields });
  }

  private edit(change: Partial<Labels>): StepOutcome {
    const after = { ...this.labels, ...change };
    if (JSON.stringify(after) === JSON.stringify(this.labels)) return { outcome: 'unchanged' };
    if (after.tags.length > MAX_TAGS) return { outcome: 'failed', reason: 'too_many_tags' };
    if (Buffer.byteLength(JSON.stringify(after.fields)) > MAX_FIELDS_BYTES) {
      return { outcome: 'failed', reason: 'fields_too_large' };
    }
    this.labels = after;
    return { outcome: 'applied' };
  }

  private deliver(destinationId: string, stepKey: string): StepOutcome {
    const { workspaceId, documentId, externalId, name, version, destinations } = this.subject;
    if (!destinations.includes(destinationId)) {
      return { outcome: 'failed', reason: 'destination_unavailable' };
    }
    const { tags, fields } = this.labels;
    const body = JSON.stringify({
      type: this.event.trigger,
      timestamp: this.event.occurredAt,
      data: {
        workspaceId,
        documentId,
        externalId,
        name,
        tags,
        fields,
        version: versionJson(version),
      },
    });
    // A restore runs events again. Under the same id, a receiver knows the repeat for what it is.
    const id = uuidOf([version.id, this.event.trigger, stepKey, destinationId].join('/'));
    this.deliveries.push({ id, destinationId, body });
    return { outcome: 'applied', deliveryId: id };
  }
}

/** A UUID of version 8, which RFC 9562 leaves for such uses. */
function uuidOf(name: string): string {
  const hex = createHash('sha256').update(name).digest('hex');
  return hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}
