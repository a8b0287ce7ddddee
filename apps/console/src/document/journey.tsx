import type { DiagnosedJob, Explanation, TimelineEvent, Version } from '@mailroom/client';
import type { ReactNode } from 'react';
import { VERDICTS } from '../documents/verdict';
import { Cause, isStuck } from '../jobs/cause';
import { jobTone, kindName } from '../jobs/job';
import { JobActions } from '../jobs/job-actions';
import type { Tone } from '../ui/badge';
import { formatDuration } from '../ui/format';
import { Icon, type IconName } from '../ui/icon';
import { Time } from '../ui/time';

const ICONS: Record<string, IconName> = {
  scan: 'search',
  ocr: 'file',
  preview: 'file',
  unpack: 'folder',
  automation: 'bolt',
  delivery: 'send',
  report: 'report',
};

const VERDICT_ICONS: Partial<Record<Tone, IconName>> = { plain: 'info', good: 'check' };

/** The timeline, with each job's own events gathered under the moment that it was queued. */
export function Journey({ story, current }: { story: Explanation; current: Version }): ReactNode {
  const { timeline, jobs } = story;

  const stop = (event: TimelineEvent, key: number): ReactNode => {
    const { type, jobId, at, summary } = event;
    if (type === 'queued') {
      const job = jobs.find(({ id }) => id === jobId);
      const events = timeline.filter((each) => each.jobId === jobId);
      const version = current.number > 1 ? event.version : null;
      return <JobStop key={key} queued={event} job={job} events={events} version={version} />;
    }
    if (type === 'stored')
      return <Stop key={key} icon="upload" tone="busy" title={summary} at={at} />;
    if (type !== 'verdict') return null;
    // Only the current version's verdict is known here by more than its words.
    const tone = jobId === current.jobId ? VERDICTS[current.securityStatus].tone : 'plain';
    const icon = VERDICT_ICONS[tone] ?? 'blocked';
    return <Stop key={key} icon={icon} tone={tone} title={summary} at={at} />;
  };
  return <ol className="journey">{timeline.map(stop)}</ol>;
}

interface JobStopProps {
  queued: TimelineEvent;
  /** None once the job has aged out. Its events stay. */
  job: DiagnosedJob | undefined;
  events: TimelineEvent[];
  version: number | null;
}

function JobStop({ queued, job, events, version }: JobStopProps): ReactNode {
  const { kind, at: createdAt } = queued;
  const names: Partial<Record<TimelineEvent['type'], string>> = {
    queued: job?.retryOf ? 'Queued as a retry' : 'Queued',
    dispatched: 'Dispatched',
    started: 'Attempt',
    deferred: 'Put off',
    attempt_failed: 'Failed',
    succeeded: 'Succeeded',
    needs_attention: 'Given up',
    cancelled: 'Cancelled',
    resolved: 'Alert resolved',
  };
  const title = kindName(kind) + (version === null ? '' : ` · version ${version}`);

  return (
    <Stop icon={ICONS[kind] ?? 'clock'} tone={toneOf(job)} title={title} at={createdAt}>
      <ol className="steps">
        {events
          .filter(({ type }) => type in names)
          .map(({ type, at, summary, attempt }, index) => (
            <li key={index} title={summary}>
              {names[type]}
              {type === 'started' && ` ${attempt ?? ''}${job ? ` of ${job.maxAttempts}` : ''}`}
              {type !== 'queued' && (
                <span> +{formatDuration(Date.parse(at) - Date.parse(createdAt))}</span>
              )}
            </li>
          ))}
      </ol>
      {job && (job.status !== 'succeeded' || kind === 'delivery') && (
        <Cause diagnosis={job.diagnosis} kind={kind} />
      )}
      {job && <JobActions job={job} />}
    </Stop>
  );
}

function toneOf(job: DiagnosedJob | undefined): Tone {
  if (job === undefined) return 'plain';
  return isStuck(job.diagnosis) ? 'warn' : jobTone(job);
}

interface StopProps {
  icon: IconName;
  tone: Tone;
  title: string;
  at: string;
  children?: ReactNode;
}

function Stop({ icon, tone, title, at, children }: StopProps): ReactNode {
  return (
    <li className={tone}>
      <Icon name={icon} />
      <div>
        <div className="row spread">
          <h3>{title.replace(/\.$/, '')}</h3>
          <small>
            <Time at={at} exact />
          </small>
        </div>
        {children}
      </div>
    </li>
  );
}
