import type { Diagnosis } from '@mailroom/client';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { RuleLink } from '../automations/rules/rule-link';
import { useSession } from '../shell/session';
import { formatTime } from '../ui/format';

const STUCK: Diagnosis['code'][] = [
  'dispatcher_down',
  'queue_unreachable',
  'no_worker',
  'dependency_down',
  'paused',
  'disabled',
];

/** The job is open, and will not move until somebody mends something. */
export const isStuck = ({ code }: Diagnosis): boolean => STUCK.includes(code);

function withRuleNames(text: string, ids: string[]): ReactNode {
  if (ids.length === 0) return text;
  return text
    .split(new RegExp(`(${ids.join('|')})`))
    .map((part) => (ids.includes(part) ? <RuleLink key={part} id={part} /> : part));
}

/** The cause in plain words, and what to do about it. */
export function Cause({ diagnosis, kind }: { diagnosis: Diagnosis; kind?: string }): ReactNode {
  const { isAdmin } = useSession();
  const { summary, until, automationIds } = diagnosis;
  const dated = until ? summary.replace(until, formatTime(until)) : summary;
  // A worker names its own failures, so not all of them have words.
  const cause = dated.replace(
    /\b[a-z]+(?:_[a-z]+)+\b/g,
    (name) => `“${name.replaceAll('_', ' ')}”`,
  );
  return (
    <p>
      <strong>{isAdmin ? withRuleNames(cause, automationIds) : cause}</strong>{' '}
      {nextStepOf(diagnosis, kind)}
    </p>
  );
}

function nextStepOf({ code, jobId, nextStep }: Diagnosis, kind: string | undefined): ReactNode {
  if (code === 'outcome_unknown' && kind === 'delivery') {
    return (
      <>
        Find out whether it arrived, then{' '}
        <Link to="/automations/deliveries">resolve the delivery</Link>.
      </>
    );
  }
  if (code === 'report_not_made') {
    return (
      <>
        Ask for it again. <Link to={`/reports/${jobId}`}>The report’s page</Link> says why.
      </>
    );
  }
  return !nextStep.startsWith('Nothing') && nextStep;
}
