import type { Classification } from '@mailroom/documents';
import { FACTS } from '@mailroom/job-truth';

export const TRIGGERS = [FACTS.clean, FACTS.blocked, FACTS.textExtracted] as const;
export type Trigger = (typeof TRIGGERS)[number];

export const MAX_RULES = 100;
export const MAX_STEPS = 20;
/** The processor time that one rule's patterns may take on one text. */
export const RULE_LIMIT_MS = 10_000;

/** All that are given must hold. */
export interface Conditions {
  nameMatches?: string;
  contentType?: string;
  textContains?: string;
  hasTag?: string;
}

export type Step =
  | { type: 'add_tag'; tag: string }
  | { type: 'set_field'; field: string; value: unknown }
  | { type: 'set_field'; field: string; pattern: string }
  | { type: 'classify'; classification: Classification }
  | { type: 'deliver'; destinationId: string };

export interface Rule {
  name: string;
  trigger: Trigger;
  when: Conditions;
  steps: Step[];
  enabled: boolean;
  includeRescans: boolean;
}

export const STEP_REASONS = [
  'no_match',
  'superseded',
  'too_many_tags',
  'fields_too_large',
  'match_too_long',
  'time_limit',
  'destination_unavailable',
] as const;

export interface StepOutcome {
  outcome: 'applied' | 'unchanged' | 'skipped' | 'failed';
  reason?: (typeof STEP_REASONS)[number];
  /** What a pattern found. */
  value?: string;
  deliveryId?: string;
}

/** A step as it was at the time, since its rule may be edited later. */
export type StepRecord = { step: Step } & StepOutcome;

export function readsText({ when, steps }: Pick<Rule, 'when' | 'steps'>): boolean {
  return when.textContains !== undefined || steps.some((step) => 'pattern' in step);
}

export function statusOf(steps: StepRecord[]): 'succeeded' | 'failed' {
  return steps.some(({ outcome }) => outcome === 'failed') ? 'failed' : 'succeeded';
}
