import type { Database, RowOf } from '@mailroom/database';
import {
  MOST_JOBS_EXPLAINED,
  diagnosisRoutines,
  explain,
  readKindHealth,
  readTimeline,
  type ChainLink,
  type Explanation,
  type JobTrace,
  type TimelineEvent,
} from '@mailroom/job-truth';
import { columns } from '../columns';
import { jobTable } from './job-table';

const PAGE_SIZE = 1000;

interface OperatorExplanation extends Explanation {
  timeline: TimelineEvent[];
  /** Of the job that the diagnosis is about. */
  errors?: RowOf<typeof diagnosisRoutines.readJobErrors.columns>;
}

export async function explainId(
  database: Database,
  id: string,
): Promise<OperatorExplanation | undefined> {
  const traces = await database.call(diagnosisRoutines.traceId, { id, limit: MOST_JOBS_EXPLAINED });
  const explanation = explain(traces, await readKindHealth(database), 'operator');
  if (explanation === undefined) return undefined;
  const { jobId } = explanation.diagnosis;
  const [errors] = await database.call(diagnosisRoutines.readJobErrors, { jobId });
  const jobs = explanation.jobs.map(({ job }) => job).reverse();
  return { timeline: await timelineOf(database, id, jobs), ...explanation, errors };
}

/** All of a document's timeline if `id` is that document's, or else the part that is these jobs'. */
async function timelineOf(
  database: Database,
  id: string,
  jobs: JobTrace[],
): Promise<TimelineEvent[]> {
  const jobIds = new Set(jobs.map((job) => job.id));
  const subjects = new Map(jobs.map((job) => [job.documentId ?? job.workspaceId, job]));
  const timeline: TimelineEvent[] = [];
  for (const subject of subjects.values()) {
    const isWhole = subject.documentId === id.toLowerCase();
    for (let after = 0, more = true; more; after += PAGE_SIZE) {
      const page = await readTimeline(database, subject, { limit: PAGE_SIZE, after });
      timeline.push(...page.rows.filter(({ jobId }) => isWhole || jobIds.has(jobId)));
      more = page.more;
    }
  }
  return timeline.sort((a, b) => a.at.getTime() - b.at.getTime());
}

/** The values that are set, one to a line. */
export function fieldLines(
  fields: Record<string, string | null | undefined>,
  indent = '',
): string[] {
  const rows = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return columns(rows, indent);
}

export function conclusionLines({ checks, errors, diagnosis }: OperatorExplanation): string[] {
  const checklist = checks.map(({ name, ok, detail }) => [ok ? 'ok' : 'FAIL', name, detail]);
  const evidence = {
    'Attempt error': errors?.attemptError,
    'Send error': errors?.sendError,
    Alert: errors?.alertStatus === 'pending' ? 'not yet on the poison queue' : null,
  };
  return [
    ...section(`Checks for job ${diagnosis.jobId}`, columns(checklist, '  ')),
    ...section('Evidence', fieldLines(evidence, '  ')),
    '',
    `Diagnosis: ${diagnosis.summary} [${diagnosis.code}]`,
    `Next step: ${diagnosis.nextStep}`,
  ];
}

export function explanationLines(explanation: OperatorExplanation): string[] {
  const jobs = explanation.jobs.map(({ job }) => job);
  const job = jobs.find(({ id }) => id === explanation.diagnosis.jobId) ?? jobs.at(-1);
  const events = explanation.timeline.map(({ at, summary }) => [at.toISOString(), summary]);
  return [
    ...fieldLines({
      Workspace: job?.workspaceId,
      Document: job?.documentId,
      Correlation: job?.correlationId,
    }),
    ...section('Timeline', columns(events, '  ')),
    ...section('Jobs', jobTable(jobs, '  ')),
    ...section('Chain', chainLines(explanation.chain)),
    ...conclusionLines(explanation),
  ];
}

/** A tree, if any job has led to another. */
function chainLines(chain: ChainLink[]): string[] {
  if (chain.every(({ depth }) => depth === 0)) return [];
  const documentOf = new Map(chain.map(({ jobId, documentId }) => [jobId, documentId]));
  const rows = chain.map(
    ({ kind, depth, documentId, causeJobId, startedBy, code, reason, late }) => {
      const entersChild = causeJobId !== null && documentOf.get(causeJobId) !== documentId;
      return [
        '  '.repeat(depth) + kind,
        entersChild ? `of child ${documentId ?? ''}` : `on ${startedBy}`,
        `${code}${reason === null ? '' : ` (${reason})`}${late ? '  <- late' : ''}`,
      ];
    },
  );
  return columns(rows, '  ');
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines] : [];
}
