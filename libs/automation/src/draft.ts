import { createHash } from 'node:crypto';
import {
  MAX_FIELDS_BYTES,
  MAX_TAGS,
  mergePatch,
  versionJson,
  type Fields,
} from '@mailroom/documents';
import type { Facts, Labels } from './facts';
import { matchesGlob } from './glob';
import type { Conditions, Step, StepOutcome, StepRecord, Trigger } from './rule';
import { TextSearch } from './text-search';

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
  private readonly text: TextSearch;

  constructor(
    private readonly facts: Facts,
    private readonly event: RuleEvent,
    signal: AbortSignal,
  ) {
    this.labels = facts.labels;
    this.text = new TextSearch(facts.text ?? '', signal);
  }

  /** The conditions that do not hold. */
  unmet(when: Conditions): (keyof Conditions)[] {
    const tests: Record<keyof Conditions, (given: string) => boolean> = {
      nameMatches: (glob) => matchesGlob(glob, this.facts.name),
      contentType: (glob) => matchesGlob(glob, this.facts.version.contentType),
      textContains: (phrase) => this.text.contains(phrase),
      hasTag: (tag) => this.labels.tags.includes(tag),
    };
    return (Object.keys(tests) as (keyof Conditions)[]).filter((name) => {
      const given = when[name];
      return given !== undefined && !tests[name](given);
    });
  }

  /** A step that is skipped or fails does not stop the next. */
  async apply(steps: Step[], ruleId = 'trial'): Promise<StepRecord[]> {
    const records: StepRecord[] = [];
    for (const [index, step] of steps.entries()) {
      records.push({ step, ...(await this.take(step, `${ruleId}/${index}`)) });
    }
    return records;
  }

  private take(step: Step, stepKey: string): StepOutcome | Promise<StepOutcome> {
    switch (step.type) {
      case 'add_tag':
        return this.edit({ tags: [...new Set([...this.labels.tags, step.tag])] });
      case 'set_field':
        return 'pattern' in step
          ? this.copyFromText(step.field, step.pattern)
          : this.setField(step.field, step.value);
      case 'classify':
        return this.edit({ classification: step.classification });
      case 'deliver':
        return this.deliver(step.destinationId, stepKey);
    }
  }

  private async copyFromText(field: string, pattern: string): Promise<StepOutcome> {
    // Versions are read in any order, and an older one must not overwrite what a newer one says.
    if (this.facts.superseded) return { outcome: 'skipped', reason: 'superseded' };

    const search = await this.text.capture(pattern);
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
    const { workspaceId, documentId, externalId, name, version, destinations } = this.facts;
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
