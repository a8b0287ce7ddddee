import { automationRoutines, planRuns, type Plan } from '@mailroom/automation';
import { JobFailure, JobHandler, type Handler, type Job } from '@mailroom/worker';

@JobHandler('automation')
export class Automation implements Handler<Plan> {
  async run({ lease, signal }: Job): Promise<Plan> {
    const subject = await lease.callOne(automationRoutines.begin, {});
    return planRuns(
      { ...subject, readText: (from) => lease.callForRows(automationRoutines.readText, { from }) },
      signal,
    );
  }

  async commit({ lease, log }: Job, plan: Plan): Promise<boolean> {
    const answer = await lease.call(automationRoutines.commit, plan);
    // The job's next attempt plans afresh.
    if (answer?.outcome === 'subject_changed') throw new JobFailure('subject_changed');
    const isCommitted = answer?.outcome === 'committed';
    if (isCommitted && plan.unfinished !== null) {
      log.error(
        { category: 'rule_unfinished', automationIds: plan.unfinished },
        'job needs attention',
      );
    }
    return isCommitted;
  }
}
