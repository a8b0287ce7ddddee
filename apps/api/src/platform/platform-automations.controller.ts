import { Database } from '@mailroom/database';
import { Log } from '@mailroom/runtime';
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
  Res,
} from '@nestjs/common';
import { ApiBody, ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Response } from 'express';
import { OpenTo, PlatformPrincipal } from '../access/access';
import { AutomationJson } from '../automations/automation-json';
import { RuleBook } from '../automations/rule-book';
import { RuleBody, RulePatchBody } from '../automations/rule-inputs';
import { ApiIfMatch } from '../http/if-match';
import { IdPipe, MergePatch } from '../http/input';
import { ApiPageResponse, PageQuery, type PageJson } from '../http/paging';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { KeyedRequests } from '../idempotency/keyed-requests';

/** The platform has no events, so each change is logged. */
@Controller('v1/platform/automations')
export class PlatformAutomationsController {
  private readonly rules: RuleBook;

  constructor(
    database: Database,
    private readonly keyed: KeyedRequests,
    private readonly log: Log,
  ) {
    this.rules = new RuleBook(database, null);
  }

  @Post()
  @OpenTo('platform', 'Add a rule for every workspace')
  @ApiIdempotencyKey()
  @ApiCreatedResponse({ type: AutomationJson, description: 'The rule.' })
  async createPlatformAutomation(
    @PlatformPrincipal() by: string,
    @Body() body: RuleBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AutomationJson> {
    const rule = await this.rules.add(body, response, this.keyed);
    this.log.info({ automationId: rule.id, by }, 'platform rule added');
    return rule;
  }

  @Get()
  @OpenTo('platform', "List the platform's rules")
  @ApiPageResponse(AutomationJson)
  listPlatformAutomations(@Query() query: PageQuery): Promise<PageJson<AutomationJson>> {
    return this.rules.list(query);
  }

  @Get(':id')
  @OpenTo('platform', "Read one of the platform's rules")
  @ApiOkResponse({ type: AutomationJson, description: 'The rule.' })
  getPlatformAutomation(
    @Param('id', IdPipe) id: string,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AutomationJson> {
    return this.rules.show(id, response);
  }

  @Patch(':id')
  @OpenTo('platform', "Edit, disable or enable one of the platform's rules, with a merge patch")
  @ApiBody({ type: RulePatchBody })
  @ApiIfMatch()
  @ApiOkResponse({ type: AutomationJson, description: 'The rule after the edit.' })
  async editPlatformAutomation(
    @PlatformPrincipal() by: string,
    @Param('id', IdPipe) id: string,
    @Body() patch: MergePatch,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AutomationJson> {
    const rule = await this.rules.edit(id, patch, response);
    this.log.info({ automationId: id, revision: rule.revision, by }, 'platform rule edited');
    return rule;
  }

  @Delete(':id')
  @OpenTo('platform', "Delete one of the platform's rules")
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Gone. Its runs stay.' })
  async deletePlatformAutomation(
    @PlatformPrincipal() by: string,
    @Param('id', IdPipe) id: string,
  ): Promise<void> {
    await this.rules.delete(id);
    this.log.info({ automationId: id, by }, 'platform rule deleted');
  }
}
