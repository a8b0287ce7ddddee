import { Database } from '@mailroom/database';
import { changePolicy, readPolicy } from '@mailroom/reports';
import { Body, Controller, Get, Patch } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { Problem, notFound } from '../http/problem';
import { PolicyJson, PolicyPatch, policyJson } from './policy-json';

@Controller('v1/report-policy')
export class PolicyController {
  constructor(private readonly database: Database) {}

  @Get()
  @OpenTo('admin', 'Read the report policy')
  @ApiOkResponse({ type: PolicyJson, description: 'The policy.' })
  async getReportPolicy(@KeyHolder() caller: Caller): Promise<PolicyJson> {
    const stored = await readPolicy(this.database, caller.workspaceId);
    if (stored === null) throw notFound('policy');
    return policyJson(stored);
  }

  @Patch()
  @OpenTo('admin', 'Change the report policy')
  @ApiOperation({
    description: 'A new version supersedes queued reports, unless `compatibility` names theirs.',
  })
  @ApiOkResponse({ type: PolicyJson, description: 'The policy after the change.' })
  async changeReportPolicy(
    @KeyHolder() caller: Caller,
    @Body() patch: PolicyPatch,
  ): Promise<PolicyJson> {
    if (!(await changePolicy(this.database, caller.workspaceId, patch, caller.principal))) {
      throw new Problem(
        'edit_conflict',
        'Another change came first. Read the policy, and try again.',
      );
    }
    return this.getReportPolicy(caller);
  }
}
