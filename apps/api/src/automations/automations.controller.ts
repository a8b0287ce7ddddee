import { randomUUID } from 'node:crypto';
import {
  MAX_RULES,
  automationRoutines,
  listAutomations,
  ruleOf,
  saveAutomation,
  type Rule,
} from '@mailroom/automation';
import { Database } from '@mailroom/database';
import { mergePatch } from '@mailroom/documents';
import {
  Body,
  Controller,
  Delete,
  Get,
  HttpCode,
  Param,
  Patch,
  Post,
  Query,
  Req,
  Res,
} from '@nestjs/common';
import {
  ApiBody,
  ApiCreatedResponse,
  ApiExtraModels,
  ApiHeader,
  ApiNoContentResponse,
  ApiOkResponse,
} from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { ifMatch } from '../http/if-match';
import { IdPipe, MergePatch, validated } from '../http/input';
import { closeSignalOf } from '../http/observe-requests';
import { ApiPageResponse, BY_CREATION, PageQuery, pageOf, type PageJson } from '../http/paging';
import { Problem, notFound } from '../http/problem';
import { AutomationJson, automationJson } from './automation-json';
import { findRule } from './find-rule';
import { RuleBody, RulePatchBody, parseRule } from './rule-inputs';
import { STEP_MODELS } from './step-inputs';

@Controller('v1/automations')
@ApiExtraModels(...STEP_MODELS)
export class AutomationsController {
  constructor(private readonly database: Database) {}

  @Post()
  @OpenTo('admin', 'Add a rule')
  @ApiCreatedResponse({ type: AutomationJson, description: 'The rule.' })
  async createAutomation(
    @KeyHolder() caller: Caller,
    @Body() body: RuleBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AutomationJson> {
    const id = randomUUID();
    const rule = await parseRule(body, caller.workspaceId, closeSignalOf(response));
    await this.save(caller, id, null, rule);
    return this.getAutomation(caller, id, response.location(`/v1/automations/${id}`));
  }

  @Get()
  @OpenTo('admin', 'List rules')
  @ApiPageResponse(AutomationJson)
  listAutomations(
    @KeyHolder() caller: Caller,
    @Query() query: PageQuery,
  ): Promise<PageJson<AutomationJson>> {
    return pageOf(
      query,
      BY_CREATION,
      (page) => listAutomations(this.database, caller.workspaceId, page),
      automationJson,
    );
  }

  @Get(':id')
  @OpenTo('admin', 'Read a rule')
  @ApiOkResponse({ type: AutomationJson, description: 'The rule.' })
  async getAutomation(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AutomationJson> {
    const stored = await findRule(this.database, caller, id);
    response.setHeader('ETag', `"${stored.revision}"`);
    return automationJson(stored);
  }

  @Patch(':id')
  @OpenTo('admin', 'Edit, disable or enable a rule, with a merge patch')
  @ApiBody({ type: RulePatchBody })
  @ApiHeader({ name: 'If-Match', required: false, description: 'The ETag that was last read.' })
  @ApiOkResponse({ type: AutomationJson, description: 'The rule after the edit.' })
  async editAutomation(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Body() patch: MergePatch,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AutomationJson> {
    const stored = await findRule(this.database, caller, id);
    if (!ifMatch(request)(stored.revision)) {
      throw new Problem(
        'revision_mismatch',
        'The rule has changed since that ETag. Read it again.',
      );
    }
    const before = ruleOf(stored);
    const merged = validated(RuleBody, mergePatch(before, patch.changes) as object, 'A rule');
    const after = await parseRule(merged, caller.workspaceId, closeSignalOf(response));
    if (JSON.stringify(after) !== JSON.stringify(before)) {
      await this.save(caller, id, stored.revision, after);
    }
    return this.getAutomation(caller, id, response);
  }

  @Delete(':id')
  @OpenTo('admin', 'Delete a rule')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Gone. Its runs stay.' })
  async deleteAutomation(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) automationId: string,
  ): Promise<void> {
    const key = { workspaceId: caller.workspaceId, automationId };
    const { deleted } = await this.database.callOne(automationRoutines.delete, key);
    if (!deleted) throw notFound('rule');
  }

  private async save(
    { workspaceId }: Caller,
    id: string,
    revision: number | null,
    rule: Rule,
  ): Promise<void> {
    switch (await saveAutomation(this.database, { workspaceId, id, revision }, rule)) {
      case 'saved':
        return;
      case 'stale':
        throw new Problem('edit_conflict', 'Another edit of this rule came first. Read it again.');
      case 'too_many':
        throw new Problem('too_many_rules', `A workspace has at most ${MAX_RULES} rules.`);
      case 'unknown_destination':
        throw new Problem(
          'invalid_request',
          "A deliver step's destinationId must be one of this workspace's webhooks.",
        );
    }
  }
}
