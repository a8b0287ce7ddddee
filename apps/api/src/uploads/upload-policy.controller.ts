import { Database } from '@mailroom/database';
import { changeUploadPolicy, readUploadPolicy } from '@mailroom/documents';
import { Log } from '@mailroom/runtime';
import { Body, Controller, Get, Patch } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { UploadPolicyJson, UploadPolicyPatch } from './upload-policy-json';

@Controller('v1/upload-policy')
export class UploadPolicyController {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  @Get()
  @OpenTo('admin', 'Read the upload policy')
  @ApiOkResponse({ type: UploadPolicyJson, description: 'The policy.' })
  getUploadPolicy(@KeyHolder() caller: Caller): Promise<UploadPolicyJson> {
    return readUploadPolicy(this.database, caller.workspaceId);
  }

  @Patch()
  @OpenTo('admin', 'Change the upload policy')
  @ApiOperation({
    description: 'It holds for every scan that begins afterwards. Earlier verdicts stand.',
  })
  @ApiOkResponse({ type: UploadPolicyJson, description: 'The policy after the change.' })
  async editUploadPolicy(
    @KeyHolder() caller: Caller,
    @Body() changes: UploadPolicyPatch,
  ): Promise<UploadPolicyJson> {
    const { workspaceId, principal: by } = caller;
    await changeUploadPolicy(this.database, workspaceId, changes);
    this.log.info({ workspaceId, by }, 'upload policy edited');
    return readUploadPolicy(this.database, workspaceId);
  }
}
