import { findAutomation, type AutomationSummary } from '@mailroom/automation';
import type { Database } from '@mailroom/database';
import type { Caller } from '../access/access';
import { notFound } from '../http/problem';

export async function findRule(
  database: Database,
  { workspaceId }: Caller,
  id: string,
): Promise<AutomationSummary> {
  const stored = await findAutomation(database, workspaceId, id);
  if (stored === null) throw notFound('rule');
  return stored;
}
