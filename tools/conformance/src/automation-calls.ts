import { randomUUID } from 'node:crypto';
import {
  VERSION_TRIGGERS,
  automationRoutines,
  planRuns,
  saveAutomation,
  type BegunJob,
  type Plan,
  type Rule,
} from '@mailroom/automation';
import type { LeaseKey } from '@mailroom/lease';
import type { TestSystem } from '@mailroom/testing';
import { RoutineCalls } from './routine-calls';
import type { WorkspaceTables } from './workspace-tables';

/** automation-worker's part that runs rules. */
export const RULES_WORKER = {
  app: 'automation-worker',
  roles: ['mailroom_automator'],
  kinds: [
    {
      kind: 'automation',
      subscribesTo: [...VERSION_TRIGGERS, 'output.*', 'output_unavailable.*'],
      onlyIf: 'has_automations',
    },
  ],
};

/** The API's and that worker's calls, with the real planner between them. */
export class AutomationCalls {
  /** The worker's own, unless a test sets others. */
  limits: Parameters<typeof planRuns>[2];

  /** It looks for waiting jobs in `tables`. */
  constructor(
    private readonly system: TestSystem,
    private readonly tables: WorkspaceTables = system.tables,
  ) {}

  /** Unless told otherwise, it tags every clean version. */
  async addRule(workspaceId: string | null, rule: Partial<Rule> = {}): Promise<string> {
    const key = { workspaceId, id: randomUUID(), revision: null };
    const outcome = await saveAutomation(await this.system.as('api'), key, {
      name: 'Rule',
      trigger: 'document_version.clean',
      enabled: true,
      includeRescans: false,
      when: {},
      steps: [{ type: 'add_tag', tag: 'seen' }],
      ...rule,
    });
    if (outcome !== 'saved') throw new Error(outcome);
    return key.id;
  }

  /** Claims the one waiting job that fits, and plans it. */
  async plan(where: object = {}): Promise<LeaseKey & Plan> {
    const job = await this.tables.row('job', {
      kind: 'automation',
      status: 'queued',
      ...where,
    });
    return this.planUnder(await new RoutineCalls(this.system).lease(String(job.id), 'automation'));
  }

  async planUnder({ workspaceId, jobId, token }: LeaseKey): Promise<LeaseKey & Plan> {
    const worker = await this.system.as(RULES_WORKER.app);
    const lease = { workspaceId, jobId, token };
    const subject: BegunJob = {
      ...(await worker.callOne(automationRoutines.begin, lease)),
      readText: (from) => worker.call(automationRoutines.readText, { ...lease, from }),
    };
    return { ...lease, ...(await planRuns(subject, new AbortController().signal, this.limits)) };
  }

  async commit(plan: LeaseKey & Plan): Promise<string> {
    const worker = await this.system.as(RULES_WORKER.app);
    return (await worker.callOne(automationRoutines.commit, plan)).outcome;
  }

  async run(where: object = {}): Promise<string> {
    return this.commit(await this.plan(where));
  }
}
