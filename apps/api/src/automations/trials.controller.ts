import { ruleOf, tryRule, type Rule } from '@mailroom/automation';
import { Database } from '@mailroom/database';
import { Controller, HttpCode, Param, Post, Req, Res } from '@nestjs/common';
import { ApiBearerAuth, ApiBody, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { KeyHolder, requireAdmin, type Caller } from '../access/access';
import { BodyLimits } from '../http/body-limits';
import { IdPipe, validated } from '../http/input';
import { readJsonObject } from '../http/json';
import { closeSignalOf } from '../http/observe-requests';
import { notFound } from '../http/problem';
import { TrialJson } from './automation-json';
import { findRule } from './find-rule';
import { TrialBody, UnsavedTrialBody, parseRule } from './rule-inputs';

@Controller('v1/automations')
@ApiBearerAuth()
export class TrialsController {
  constructor(
    private readonly database: Database,
    private readonly limits: BodyLimits,
  ) {}

  @Post('try')
  @HttpCode(200)
  @ApiOperation({ summary: 'Try an unsaved rule on a document, with no effect (admin)' })
  @ApiBody({ type: UnsavedTrialBody })
  @ApiOkResponse({ type: TrialJson, description: 'What the rule would do.' })
  async tryUnsavedAutomation(
    @KeyHolder() caller: Caller,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<TrialJson> {
    requireAdmin(caller, 'try a rule');
    const body = validated(UnsavedTrialBody, await readJsonObject(request, this.limits), 'A trial');
    const given = { name: 'Unsaved', ...body.automation };
    const rule = await parseRule(given, caller.workspaceId, closeSignalOf(response));
    return this.try(caller, body, rule, response);
  }

  @Post(':id/try')
  @HttpCode(200)
  @ApiOperation({ summary: 'Try a rule on a document, with no effect (admin)' })
  @ApiBody({ type: TrialBody })
  @ApiOkResponse({ type: TrialJson, description: 'What the rule would do.' })
  async tryAutomation(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<TrialJson> {
    requireAdmin(caller, 'try a rule');
    const body = validated(TrialBody, await readJsonObject(request, this.limits), 'A trial');
    return this.try(caller, body, ruleOf(await findRule(this.database, caller, id)), response);
  }

  private async try(
    { workspaceId }: Caller,
    { documentId: id }: TrialBody,
    rule: Rule,
    response: Response,
  ): Promise<TrialJson> {
    const trial = await tryRule(this.database, { workspaceId, id }, rule, closeSignalOf(response));
    if (trial === undefined) throw notFound('document');
    return trial;
  }
}
