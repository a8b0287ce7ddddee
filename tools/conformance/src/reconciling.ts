import { containersGiven } from '@mailroom/manifest';
import { reconcile, type Policy, type Reconciliation, type Report } from '@mailroom/reconciliation';
import type { TestSystem } from '@mailroom/testing';

export const POLICY: Policy = {
  graceSeconds: 600,
  orphanGraceSeconds: 86_400,
  retentionDays: 30,
  eventRetentionDays: 365,
  allowsDevelopmentEngine: false,
};

/** One whole pass, under the reconciler's own login and storage URLs. */
export async function reconcileAs(
  system: TestSystem,
  overrides: Partial<Reconciliation> = {},
): Promise<Report> {
  const { database, storage, settings } = await system.context('reconciler');
  const context = { database, storage, policy: POLICY, capabilities: [], ...overrides };
  return reconcile(context, containersGiven(settings));
}

export async function codes(
  system: TestSystem,
  overrides?: Partial<Reconciliation>,
): Promise<string[]> {
  const { findings, errors } = await reconcileAs(system, overrides);
  return [...findings.map(({ code }) => code), ...errors.map(({ message }) => message)];
}

export async function removeRows(
  system: TestSystem,
  table: string,
  where = '1 = 1',
): Promise<void> {
  await system.owner.transaction(async (query) => {
    await query(system.server.setContext('background', 'on'));
    await query(`DELETE FROM mailroom.${table} WHERE ${where}`);
  });
}
