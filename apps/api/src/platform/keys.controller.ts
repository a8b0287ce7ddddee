import { Database } from '@mailroom/database';
import { ConfigurationError, Log } from '@mailroom/runtime';
import { createKey, listKeys, revokeKey } from '@mailroom/workspaces';
import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiProperty, ApiSchema } from '@nestjs/swagger';
import { IsIn } from 'class-validator';
import type { Response } from 'express';
import { OpenTo, PlatformPrincipal } from '../access/access';
import { IdPipe } from '../http/input';
import { ApiPageResponse, BY_CREATION, PageQuery, pageOf, type PageJson } from '../http/paging';
import { notFound } from '../http/problem';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { KeyedRequests } from '../idempotency/keyed-requests';
import { readUndeletedWorkspace, readWorkspace } from './read-workspace';

const ROLES = ['admin', 'member'] as const;

@ApiSchema({ name: 'NewKey' })
class KeyBody {
  @ApiProperty({ type: String, enum: ROLES }) @IsIn(ROLES) role!: (typeof ROLES)[number];
}

@ApiSchema({ name: 'Key' })
class KeyJson {
  @ApiProperty({ format: 'uuid' }) id!: string;
  @ApiProperty({ enum: ROLES }) role!: string;
  @ApiProperty() createdAt!: Date;
  @ApiProperty({ type: Date, nullable: true }) revokedAt!: Date | null;
}

@ApiSchema({ name: 'IssuedKey' })
class IssuedKeyJson extends KeyJson {
  @ApiProperty({ description: 'Shown only in this answer.' }) key!: string;
  @ApiProperty({ format: 'uuid' }) workspaceId!: string;
}

@Controller('v1/workspaces/:id/keys')
export class KeysController {
  constructor(
    private readonly database: Database,
    private readonly keyed: KeyedRequests,
    private readonly log: Log,
  ) {}

  @Post()
  @OpenTo('platform', 'Issue a key for a workspace')
  @ApiIdempotencyKey()
  @ApiCreatedResponse({ type: IssuedKeyJson, description: 'It holds the key, this once.' })
  async createKey(
    @PlatformPrincipal() by: string,
    @Param('id', IdPipe) workspaceId: string,
    @Body() { role }: KeyBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<IssuedKeyJson> {
    const made = await this.keyed.once(response, async () => {
      const issued = await createKey(this.database, { workspaceId, role }).catch(
        async (error: unknown) => {
          // An unknown or deleted workspace has a refusal of its own. After an error of the
          // database's, the transaction could answer no question.
          if (error instanceof ConfigurationError) {
            await readUndeletedWorkspace(this.database, workspaceId);
          }
          throw error;
        },
      );
      this.log.info({ workspaceId, keyId: issued.id, role, by }, 'key issued');
      return { id: issued.id, key: issued.key, createdAt: issued.createdAt.getTime() };
    });
    return { ...made, createdAt: new Date(made.createdAt), role, workspaceId, revokedAt: null };
  }

  @Get()
  @OpenTo('platform', "List a workspace's keys, without the keys themselves")
  @ApiPageResponse(KeyJson)
  async listKeys(
    @Param('id', IdPipe) id: string,
    @Query() query: PageQuery,
  ): Promise<PageJson<KeyJson>> {
    await readWorkspace(this.database, id);
    return pageOf(
      query,
      BY_CREATION,
      (page) => listKeys(this.database, id, page),
      (key) => key,
    );
  }

  @Delete(':keyId')
  @OpenTo('platform', 'Revoke a key')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'The key is refused from now on.' })
  async revokeKey(
    @PlatformPrincipal() by: string,
    @Param('id', IdPipe) workspaceId: string,
    @Param('keyId', IdPipe) keyId: string,
  ): Promise<void> {
    if (!(await revokeKey(this.database, keyId, workspaceId))) throw notFound('key');
    this.log.info({ workspaceId, keyId, by }, 'key revoked');
  }
}
