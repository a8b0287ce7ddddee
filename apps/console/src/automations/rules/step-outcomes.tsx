import type { StepOutcome } from '@mailroom/client';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Badge } from '../../ui/badge';
import { sentence } from '../../ui/format';
import { Name } from '../../ui/name';
import { DeliveryAccount, DeliveryBadge } from '../deliveries/delivery-account';
import './rules.css';
import { STEP_REASONS, describeStep, showValue } from './wording';

const TONES = { applied: 'good', unchanged: 'plain', skipped: 'warn', failed: 'bad' } as const;

interface StepOutcomesProps {
  steps: StepOutcome[];
  nameOf: (destinationId: string) => string;
}

export function StepOutcomes({ steps, nameOf }: StepOutcomesProps): ReactNode {
  return (
    <ol className="outcomes">
      {steps.map(({ step, outcome, reason, value, deliveryId, delivery }, index) => (
        <li key={index}>
          {delivery ? (
            <DeliveryBadge delivery={delivery} />
          ) : (
            <Badge tone={TONES[outcome]}>{sentence(outcome)}</Badge>
          )}
          <span>
            {deliveryId ? (
              <Link to={`/automations/deliveries/${deliveryId}`}>
                <Name>{describeStep(step, nameOf)}</Name>
              </Link>
            ) : (
              <Name>{describeStep(step, nameOf)}</Name>
            )}
            {value !== undefined && (
              <small className="detail">
                {step.type === 'rename' ? 'Named' : 'Found'} <Name>{showValue(value)}</Name>
              </small>
            )}
            {delivery && <DeliveryAccount delivery={delivery} />}
            {reason && <small className="detail">{STEP_REASONS[reason]}</small>}
          </span>
        </li>
      ))}
    </ol>
  );
}
