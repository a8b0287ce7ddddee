import { randomUUID } from 'node:crypto';
import {
  MAX_RULES,
  automationRoutines,
  findAutomation,
  listAutomations,
  ruleOf,
  saveAutomation,
  type AutomationSummary,
  type Rule,
  type RuleOwner,
} from '@mailroom/automation';
import type { Database } from '@mailroom/database';
import { mergePatch } from '@mailroom/documents';
import type { Response } from 'express';
import { ifMatch, revisionMismatch } from '../http/if-match';
import { validated, type MergePatch } from '../http/input';
import { closeSignalOf } from '../http/observe-requests';
import { BY_CREATION, pageOf, type PageJson, type PageQuery } from '../http/paging';
import { Problem, notFound } from '../http/problem';
import type { KeyedRequests } from '../idempotency/keyed-requests';
import { automationJson, type AutomationJson } from './automation-json';
import { RuleBody, parseRule } from './rule-inputs';
import { requireWorkable } from './workable-rule';

/** The rules of one workspace, or of the platform. Both have the same routes. */
export class RuleBook {
  constructor(
    private readonly database: Database,
    private readonly owner: RuleOwner,
  ) {}

  async add(body: RuleBody, response: Response, keyed: KeyedRequests): Promise<AutomationJson> {
    const rule = parseRule(body);
    await requireWorkable(this.database, this.owner, rule, { signal: closeSignalOf(response) });
    const { id } = await keyed.once(response, async () => {
      const made = { id: randomUUID() };
      await this.save(made.id, null, rule);
      return made;
    });
    const path = this.owner === null ? '/v1/platform/automations' : '/v1/automations';
    return this.show(id, response.location(`${path}/${id}`));
  }

  list(query: PageQuery): Promise<PageJson<AutomationJson>> {
    return pageOf(
      query,
      BY_CREATION,
      (page) => listAutomations(this.database, this.owner, page),
      automationJson,
    );
  }

  async find(id: string): Promise<AutomationSummary> {
    const stored = await findAutomation(this.database, this.owner, id);
    if (stored === null) throw this.noSuchRule();
    return stored;
  }

  async show(id: string, response: Response): Promise<AutomationJson> {
    const stored = await this.find(id);
    response.setHeader('ETag', `"${stored.revision}"`);
    return automationJson(stored);
  }

  async edit(id: string, patch: MergePatch, response: Response): Promise<AutomationJson> {
    const stored = await this.find(id);
    if (!ifMatch(response.req)(stored.revision)) throw revisionMismatch('rule');
    const before = ruleOf(stored);
    const after = parseRule(
      validated(RuleBody, mergePatch(before, patch.changes) as object, 'A rule'),
    );
    await requireWorkable(this.database, this.owner, after, {
      signal: closeSignalOf(response),
      isEdit: true,
    });
    if (JSON.stringify(after) !== JSON.stringify(before))
      await this.save(id, stored.revision, after);
    return this.show(id, response);
  }

  async delete(automationId: string): Promise<void> {
    const key = { workspaceId: this.owner, automationId };
    const { deleted } = await this.database.callOne(automationRoutines.delete, key);
    if (!deleted) throw this.noSuchRule();
  }

  private async save(id: string, revision: number | null, rule: Rule): Promise<void> {
    switch (await saveAutomation(this.database, { workspaceId: this.owner, id, revision }, rule)) {
      case 'saved':
        return;
      case 'stale':
        throw new Problem('edit_conflict', 'Another edit of this rule came first. Read it again.');
      case 'too_many':
        throw new Problem(
          'too_many_rules',
          `${this.owner === null ? 'The platform' : 'A workspace'} has at most ${MAX_RULES} rules.`,
        );
      case 'unknown_destination':
        throw new Problem(
          'invalid_request',
          "A deliver step's destinationId must be one of this workspace's webhooks.",
        );
    }
  }

  private noSuchRule(): Problem {
    return this.owner === null
      ? new Problem('not_found', 'The platform has no such rule.')
      : notFound('rule');
  }
}
