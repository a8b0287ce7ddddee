import { isDeepStrictEqual } from 'node:util';
import {
  MAX_FIELDS_BYTES,
  MAX_TAGS,
  canonical,
  fieldsValidator,
  mergePatch,
  nameValidator,
  type Fields,
} from '@mailroom/documents';
import { uuidOf } from '@mailroom/runtime';
import { dependsOnEdit, unmetConditions } from './conditions';
import { deliveryBody, type RuleEvent } from './delivery-body';
import type { DueRule, Subject, Labels } from './subject';
import type { Matcher } from './matching/matcher';
import { fillTemplate, templateReadsOutput } from './name-template';
import { valueAt } from './pointer';
import {
  RULE_LIMIT_MS,
  type Conditions,
  type Step,
  type StepOutcome,
  type StepRecord,
} from './rule';

type AppliedRule = Omit<DueRule, 'revision' | 'when'>;

// Versions are read in any order, and an older one must not overwrite what a newer one says.
const SUPERSEDED: StepOutcome = { outcome: 'skipped', reason: 'superseded' };
const NO_VALUE: StepOutcome = { outcome: 'skipped', reason: 'no_value' };

interface PlannedDelivery {
  id: string;
  destinationId: string;
  body: string;
}

/** A document as the steps so far would leave it. Nothing here has any effect. */
export class Draft {
  labels: Labels;
  readonly deliveries: PlannedDelivery[] = [];
  /** The kinds to run. */
  readonly requests: string[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly event: RuleEvent,
    private readonly matcher: Matcher,
    private readonly ruleLimitMs = RULE_LIMIT_MS,
  ) {
    this.labels = subject.labels;
  }

  /** The conditions that do not hold. */
  unmet(when: Conditions): Promise<(keyof Conditions)[]> {
    return unmetConditions(when, this.subject, this.labels, this.matcher);
  }

  /** Whether a step so far has changed something that the conditions look at. */
  hasAffected(when: Conditions): boolean {
    return dependsOnEdit(when, this.subject.labels, this.labels);
  }

  /**
   * A step that is skipped or fails does not stop the next. But a rule that runs out of time does
   * nothing at all, so that it delivers no half-filled document, and can be run again.
   */
  async apply(rule: AppliedRule): Promise<StepRecord[]> {
    const { steps, earlierSteps } = rule;
    const before = {
      labels: this.labels,
      deliveries: this.deliveries.length,
      requests: this.requests.length,
    };
    const endsAtMs = this.matcher.spentMs + this.ruleLimitMs;
    // An earlier release went on after the time limit. What it did then is not done again.
    const taken = earlierSteps.filter(({ reason }) => reason !== 'time_limit');
    const takenRecord = (step: Step): StepRecord | undefined =>
      taken.find((record) => isDeepStrictEqual(record.step, step));

    const records: StepRecord[] = [];
    for (const [index, step] of steps.entries()) {
      const record = takenRecord(step) ?? {
        step,
        ...(await this.take(step, index, rule, endsAtMs)),
      };
      if (record.reason === 'time_limit') {
        this.labels = before.labels;
        this.deliveries.length = before.deliveries;
        this.requests.length = before.requests;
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

  private take(
    step: Step,
    index: number,
    rule: AppliedRule,
    endsAtMs: number,
  ): StepOutcome | Promise<StepOutcome> {
    switch (step.type) {
      case 'add_tag':
        return this.edit({ tags: [...new Set([...this.labels.tags, step.tag])] });
      case 'remove_tag':
        return this.edit({ tags: this.labels.tags.filter((tag) => tag !== step.tag) });
      case 'set_field':
        if ('from' in step) return this.copyFromOutput(step.field, step.from);
        return 'pattern' in step
          ? this.copyFromText(step.field, step.pattern, endsAtMs - this.matcher.spentMs)
          : this.setField(step.field, step.value);
      case 'rename':
        return this.rename(step.template);
      case 'classify':
        return this.edit({ classification: step.classification });
      case 'run':
        return this.request(step.kind, rule);
      case 'deliver':
        return this.deliver(step.destinationId, index, rule);
    }
  }

  private copyFromOutput(field: string, pointer: string): StepOutcome {
    if (this.subject.superseded) return SUPERSEDED;
    const value = valueAt(this.subject.output, pointer);
    if (value === undefined) return NO_VALUE;

    // Not merged: nothing of an earlier output's object may stay inside the new one.
    const fields = { ...this.labels.fields, [field]: value };
    if (isTooLarge(fields)) return { outcome: 'failed', reason: 'fields_too_large' };
    if (fieldsValidator({ value })) return { outcome: 'failed', reason: 'invalid_value' };
    return { ...this.edit({ fields }), value };
  }

  private rename(template: string): StepOutcome {
    const { superseded, output } = this.subject;
    if (superseded && templateReadsOutput(template)) return SUPERSEDED;
    const filled = fillTemplate(template, { ...this.labels, output });
    if (filled === undefined) return NO_VALUE;
    if (nameValidator(filled)) return { outcome: 'failed', reason: 'invalid_name' };
    const name = canonical(filled);
    return { ...this.edit({ name }), value: name };
  }

  private request(kind: string, { earlierRuns }: AppliedRule): StepOutcome {
    const known = this.subject.kinds.find((other) => other.kind === kind);
    if (known === undefined) return { outcome: 'failed', reason: 'kind_unavailable' };
    if (known.hasRead || this.requests.includes(kind)) return { outcome: 'unchanged' };
    // A job that fails leads to a fact too, which may be this rule's trigger. Such loops end here.
    if (known.isCause || earlierRuns > 0) return { outcome: 'skipped', reason: 'already_run' };
    this.requests.push(kind);
    return { outcome: 'applied' };
  }

  private async copyFromText(
    field: string,
    pattern: string,
    limitMs: number,
  ): Promise<StepOutcome> {
    if (this.subject.superseded) return SUPERSEDED;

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
    if (isTooLarge(after.fields)) {
      return { outcome: 'failed', reason: 'fields_too_large' };
    }
    this.labels = after;
    return { outcome: 'applied' };
  }

  private deliver(named: string | undefined, index: number, rule: AppliedRule): StepOutcome {
    const { version, destinations, platformWebhookId } = this.subject;
    const destinationId = rule.isPlatform
      ? platformWebhookId
      : destinations.find((id) => id === named);
    if (!destinationId) return { outcome: 'failed', reason: 'destination_unavailable' };

    // A restore runs events again. Under the same id, a receiver knows the repeat for what it is.
    const parts = [version.id, this.event.trigger, rule.id, index, destinationId];
    if (rule.earlierRuns > 0) parts.push(rule.earlierRuns);
    const id = uuidOf(parts.join('/'));
    const body = deliveryBody(this.event, this.subject, this.labels);
    this.deliveries.push({ id, destinationId, body });
    return { outcome: 'applied', deliveryId: id };
  }
}

const isTooLarge = (fields: Fields): boolean =>
  Buffer.byteLength(JSON.stringify(fields)) > MAX_FIELDS_BYTES;
