import type { StepOutcome } from '@mailroom/client';
import type { ReactNode } from 'react';
import { Badge } from '../../ui/badge';
import { sentence } from '../../ui/format';
import { STEP_REASONS, describeStep, showValue } from './wording';

const TONES = { applied: 'good', unchanged: 'plain', skipped: 'warn', failed: 'bad' } as const;

interface StepOutcomesProps {
  steps: StepOutcome[];
  nameOf: (destinationId: string) => string;
}

export function StepOutcomes({ steps, nameOf }: StepOutcomesProps): ReactNode {
  return (
    <ol className="outcomes">
      {steps.map(({ step, outcome, reason, value, deliveryId }, index) => (
        <li key={index}>
          <Badge tone={TONES[outcome]}>{sentence(outcome)}</Badge>
          <span>
            {deliveryId ? (
              <a href={`#/automations/deliveries/${deliveryId}`}>{describeStep(step, nameOf)}</a>
            ) : (
              <bdi>{describeStep(step, nameOf)}</bdi>
            )}
            {value !== undefined && <small className="detail">Found {showValue(value)}</small>}
            {reason && <small className="detail">{STEP_REASONS[reason]}</small>}
          </span>
        </li>
      ))}
    </ol>
  );
}
