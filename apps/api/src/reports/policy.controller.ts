import { Database } from '@mailroom/database';
import { changePolicy, readPolicy } from '@mailroom/reports';
import { Controller, Get, Patch, Req } from '@nestjs/common';
import { ApiBearerAuth, ApiBody, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import type { Request } from 'express';
import { KeyHolder, requireAdmin, type Caller } from '../access/access';
import { BodyLimits } from '../http/body-limits';
import { validated } from '../http/input';
import { readJsonObject } from '../http/json';
import { Problem, notFound } from '../http/problem';
import { PolicyJson, PolicyPatch, policyJson } from './policy-json';

@Controller('v1/report-policy')
@ApiBearerAuth()
export class PolicyController {
  constructor(
    private readonly database: Database,
    private readonly limits: BodyLimits,
  ) {}

  @Get()
  @ApiOperation({ summary: 'Read the report policy (admin)' })
  @ApiOkResponse({ type: PolicyJson, description: 'The policy.' })
  async getReportPolicy(@KeyHolder() caller: Caller): Promise<PolicyJson> {
    requireAdmin(caller, 'read the report policy');
    const stored = await readPolicy(this.database, caller.workspaceId);
    if (stored === null) throw notFound('policy');
    return policyJson(stored);
  }

  @Patch()
  @ApiOperation({
    summary: 'Change the report policy (admin)',
    description: 'A new version supersedes queued reports, unless `compatibility` names theirs.',
  })
  @ApiBody({ type: PolicyPatch })
  @ApiOkResponse({ type: PolicyJson, description: 'The policy after the change.' })
  async changeReportPolicy(
    @KeyHolder() caller: Caller,
    @Req() request: Request,
  ): Promise<PolicyJson> {
    requireAdmin(caller, 'change the report policy');
    const patch = validated(PolicyPatch, await readJsonObject(request, this.limits), 'The policy');
    if (!(await changePolicy(this.database, caller.workspaceId, patch, caller.principal))) {
      throw new Problem(
        'edit_conflict',
        'Another change came first. Read the policy, and try again.',
      );
    }
    return this.getReportPolicy(caller);
  }
}
