import { Database } from '@mailroom/database';
import { changeUploadPolicy, readUploadPolicy } from '@mailroom/documents';
import { Log } from '@mailroom/runtime';
import { Controller, Get, Patch, Req } from '@nestjs/common';
import { ApiBearerAuth, ApiBody, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import type { Request } from 'express';
import { KeyHolder, requireAdmin, type Caller } from '../access/access';
import { BodyLimits } from '../http/body-limits';
import { validated } from '../http/input';
import { readJsonObject } from '../http/json';
import { UploadPolicyJson, UploadPolicyPatch } from './upload-policy-json';

@Controller('v1/upload-policy')
@ApiBearerAuth()
export class UploadPolicyController {
  constructor(
    private readonly database: Database,
    private readonly limits: BodyLimits,
    private readonly log: Log,
  ) {}

  @Get()
  @ApiOperation({ summary: 'Read the upload policy (admin)' })
  @ApiOkResponse({ type: UploadPolicyJson, description: 'The policy.' })
  getUploadPolicy(@KeyHolder() caller: Caller): Promise<UploadPolicyJson> {
    requireAdmin(caller, 'read the upload policy');
    return readUploadPolicy(this.database, caller.workspaceId);
  }

  @Patch()
  @ApiOperation({
    summary: 'Change the upload policy (admin)',
    description: 'It holds for every scan that begins afterwards. Earlier verdicts stand.',
  })
  @ApiBody({ type: UploadPolicyPatch })
  @ApiOkResponse({ type: UploadPolicyJson, description: 'The policy after the change.' })
  async editUploadPolicy(
    @KeyHolder() caller: Caller,
    @Req() request: Request,
  ): Promise<UploadPolicyJson> {
    requireAdmin(caller, 'change the upload policy');
    const { workspaceId, principal: by } = caller;
    const body = await readJsonObject(request, this.limits);
    const changes = validated(UploadPolicyPatch, body, 'The policy');
    await changeUploadPolicy(this.database, workspaceId, changes);
    this.log.info({ workspaceId, by }, 'upload policy edited');
    return readUploadPolicy(this.database, workspaceId);
  }
}
