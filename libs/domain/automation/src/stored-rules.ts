import {
  defineView,
  findRow,
  listRows,
  type Database,
  type Page,
  type PageRequest,
  type RowOf,
} from '@mailroom/database';
import { automationRoutines } from './routines';
import { MAX_RULES, TRIGGERS, readsText, type Conditions, type Rule, type Step } from './rule';

const AUTOMATION_SUMMARY = {
  id: 'uuid',
  workspaceId: 'uuid',
  name: 'text',
  fact: TRIGGERS,
  conditions: 'text',
  steps: 'text',
  enabled: 'boolean',
  includeRescans: 'boolean',
  revision: 'integer',
  createdAt: 'timestamp',
  updatedAt: 'timestamp',
} as const;

/** `conditions` and `steps` are JSON text. */
export type AutomationSummary = RowOf<typeof AUTOMATION_SUMMARY>;
export const automationSummaries = defineView('automation_summary', AUTOMATION_SUMMARY);

export function ruleOf(row: AutomationSummary): Rule {
  const { name, fact: trigger, enabled, includeRescans } = row;
  const when = JSON.parse(row.conditions) as Conditions;
  return { name, trigger, when, steps: JSON.parse(row.steps) as Step[], enabled, includeRescans };
}

/** Creates the rule, or with a revision replaces that revision of it. */
export async function saveAutomation(
  database: Database,
  { workspaceId, id, revision }: { workspaceId: string; id: string; revision: number | null },
  rule: Rule,
): Promise<RowOf<typeof automationRoutines.save.columns>['outcome']> {
  const { name, trigger: fact, enabled, includeRescans } = rule;
  const { outcome } = await database.callOne(automationRoutines.save, {
    ...{ workspaceId, automationId: id, revision, name, fact, enabled, includeRescans },
    conditions: JSON.stringify(rule.when),
    steps: JSON.stringify(rule.steps),
    readsText: readsText(rule),
    destinationIds: rule.steps.flatMap((step) =>
      step.type === 'deliver' ? step.destinationId : [],
    ),
    maxRules: MAX_RULES,
  });
  return outcome;
}

export function findAutomation(
  database: Database,
  workspaceId: string,
  id: string,
): Promise<AutomationSummary | null> {
  return findRow(database, automationSummaries, { workspaceId, id });
}

export function listAutomations(
  database: Database,
  workspaceId: string,
  page: PageRequest,
): Promise<Page<AutomationSummary>> {
  return listRows(database, automationSummaries, { workspaceId }, page);
}
