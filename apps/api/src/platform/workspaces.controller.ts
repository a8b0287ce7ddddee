import { Database } from '@mailroom/database';
import { canonical } from '@mailroom/documents';
import { Log } from '@mailroom/runtime';
import {
  createWorkspace,
  describeHolds,
  offboardingRoutines,
  pageWorkspaces,
  workspaceRoutines,
} from '@mailroom/workspaces';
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
import { ApiAcceptedResponse, ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Response } from 'express';
import { OpenTo, PlatformPrincipal } from '../access/access';
import { IdPipe } from '../http/input';
import { correlationIdOf } from '../http/observe-requests';
import { ApiPageResponse, BY_CREATION, pageOf, type PageJson } from '../http/paging';
import { Problem } from '../http/problem';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { KeyedRequests } from '../idempotency/keyed-requests';
import { readUndeletedWorkspace, readWorkspace } from './read-workspace';
import { WorkspaceBody, WorkspaceListQuery, WorkspacePatchBody } from './workspace-inputs';
import { WorkspaceJson, workspaceJson } from './workspace-json';

@Controller('v1/workspaces')
export class WorkspacesController {
  constructor(
    private readonly database: Database,
    private readonly keyed: KeyedRequests,
    private readonly log: Log,
  ) {}

  @Post()
  @OpenTo('platform', 'Create a workspace')
  @ApiIdempotencyKey()
  @ApiCreatedResponse({ type: WorkspaceJson, description: 'The new workspace.' })
  @ApiOkResponse({ type: WorkspaceJson, description: 'The one that has this `externalId`.' })
  async createWorkspace(
    @PlatformPrincipal() by: string,
    @Body() body: WorkspaceBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<WorkspaceJson> {
    const externalId = body.externalId ? canonical(body.externalId) : null;
    const { id, created } = await this.keyed.once(response, async () => {
      const workspace = await createWorkspace(this.database, body.name, externalId);
      if (workspace.created) this.log.info({ workspaceId: workspace.id, by }, 'workspace created');
      return { id: workspace.id, created: workspace.created };
    });
    response.status(created ? 201 : 200).location(`/v1/workspaces/${id}`);
    return workspaceJson(await readWorkspace(this.database, id));
  }

  @Get()
  @OpenTo('platform', 'List workspaces, or find one by its `externalId`')
  @ApiPageResponse(WorkspaceJson)
  listWorkspaces(@Query() query: WorkspaceListQuery): Promise<PageJson<WorkspaceJson>> {
    const externalId = query.externalId ? canonical(query.externalId) : null;
    return pageOf(
      query,
      BY_CREATION,
      (page) => pageWorkspaces(this.database, externalId, page),
      workspaceJson,
    );
  }

  @Get(':id')
  @OpenTo('platform', 'Read a workspace')
  @ApiOkResponse({ type: WorkspaceJson, description: 'The workspace, or its tombstone.' })
  async getWorkspace(@Param('id', IdPipe) id: string): Promise<WorkspaceJson> {
    const workspace = await readWorkspace(this.database, id);
    if (workspace.state !== 'deleted') return workspaceJson(workspace);
    const key = { workspaceId: id };
    return workspaceJson(
      workspace,
      await this.database.callOne(offboardingRoutines.countRemains, key),
    );
  }

  @Patch(':id')
  @OpenTo('platform', 'Suspend, resume or rename a workspace')
  @ApiOkResponse({ type: WorkspaceJson, description: 'The workspace after the edit.' })
  async editWorkspace(
    @PlatformPrincipal() by: string,
    @Param('id', IdPipe) workspaceId: string,
    @Body() patch: WorkspacePatchBody,
  ): Promise<WorkspaceJson> {
    const name = patch.name ? canonical(patch.name).trim() : null;
    const { suspended = null } = patch;
    await this.database.call(workspaceRoutines.update, { workspaceId, name, suspended });
    const workspace = await readUndeletedWorkspace(this.database, workspaceId);
    this.log.info({ workspaceId, suspended, by }, 'workspace edited');
    return workspaceJson(workspace);
  }

  @Delete(':id')
  @OpenTo('platform', 'Delete a workspace, and purge all that it holds')
  @HttpCode(202)
  @ApiAcceptedResponse({
    type: WorkspaceJson,
    description: 'It is closed. Read it for `purgedAt`.',
  })
  async deleteWorkspace(
    @PlatformPrincipal() by: string,
    @Param('id', IdPipe) workspaceId: string,
    @Res({ passthrough: true }) response: Response,
  ): Promise<WorkspaceJson> {
    const deletion = { workspaceId, correlationId: correlationIdOf(response) };
    const { heldDocuments } = await this.database.callOne(offboardingRoutines.delete, deletion);
    if (heldDocuments > 0) throw new Problem('legal_hold', describeHolds(heldDocuments));
    const workspace = await this.getWorkspace(workspaceId);
    this.log.info({ ...deletion, by }, 'workspace deleted');
    return workspace;
  }
}
