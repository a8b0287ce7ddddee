import { Database } from '@mailroom/database';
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
import {
  ApiBody,
  ApiCreatedResponse,
  ApiExtraModels,
  ApiNoContentResponse,
  ApiOkResponse,
} from '@nestjs/swagger';
import type { Response } from 'express';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { ApiIfMatch } from '../http/if-match';
import { IdPipe, MergePatch } from '../http/input';
import { ApiPageResponse, PageQuery, type PageJson } from '../http/paging';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { KeyedRequests } from '../idempotency/keyed-requests';
import { AutomationJson } from './automation-json';
import { RuleBook } from './rule-book';
import { RuleBody, RulePatchBody } from './rule-inputs';
import { STEP_MODELS } from './step-inputs';

@Controller('v1/automations')
@ApiExtraModels(...STEP_MODELS)
export class AutomationsController {
  constructor(
    private readonly database: Database,
    private readonly keyed: KeyedRequests,
  ) {}

  @Post()
  @OpenTo('admin', 'Add a rule')
  @ApiIdempotencyKey()
  @ApiCreatedResponse({ type: AutomationJson, description: 'The rule.' })
  createAutomation(
    @KeyHolder() caller: Caller,
    @Body() body: RuleBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AutomationJson> {
    return this.rulesOf(caller).add(body, response, this.keyed);
  }

  @Get()
  @OpenTo('admin', 'List rules')
  @ApiPageResponse(AutomationJson)
  listAutomations(
    @KeyHolder() caller: Caller,
    @Query() query: PageQuery,
  ): Promise<PageJson<AutomationJson>> {
    return this.rulesOf(caller).list(query);
  }

  @Get(':id')
  @OpenTo('admin', 'Read a rule')
  @ApiOkResponse({ type: AutomationJson, description: 'The rule.' })
  getAutomation(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AutomationJson> {
    return this.rulesOf(caller).show(id, response);
  }

  @Patch(':id')
  @OpenTo('admin', 'Edit, disable or enable a rule, with a merge patch')
  @ApiBody({ type: RulePatchBody })
  @ApiIfMatch()
  @ApiOkResponse({ type: AutomationJson, description: 'The rule after the edit.' })
  editAutomation(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Body() patch: MergePatch,
    @Res({ passthrough: true }) response: Response,
  ): Promise<AutomationJson> {
    return this.rulesOf(caller).edit(id, patch, response);
  }

  @Delete(':id')
  @OpenTo('admin', 'Delete a rule')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Gone. Its runs stay.' })
  deleteAutomation(@KeyHolder() caller: Caller, @Param('id', IdPipe) id: string): Promise<void> {
    return this.rulesOf(caller).delete(id);
  }

  private rulesOf({ workspaceId }: Caller): RuleBook {
    return new RuleBook(this.database, workspaceId);
  }
}
