import { randomUUID } from 'node:crypto';
import { auditRoutines } from '@mailroom/audit';
import { Database } from '@mailroom/database';
import { canonical, findDocument, findOutput, findVersion } from '@mailroom/documents';
import { Body, Controller, Param, Post, Res } from '@nestjs/common';
import { ApiCreatedResponse, ApiOperation } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { onBehalfOf } from '../access/on-behalf-of';
import { BodyLimits } from '../http/body-limits';
import { IdPipe } from '../http/input';
import { notFound } from '../http/problem';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { KeyedRequests } from '../idempotency/keyed-requests';
import { unknownKind } from '../outputs/send-output';
import { DownloadLinkBody, UploadLinkBody } from './link-inputs';
import { DownloadLinkJson, UploadLinkJson } from './link-json';
import { LinkSigner, type Links } from './link-signer';
import { PublicUrl } from './public-url';

/** Where a key's holder makes links. */
@Controller('v1')
export class LinksController {
  constructor(
    private readonly database: Database,
    private readonly keyed: KeyedRequests,
    private readonly limits: BodyLimits,
    private readonly signer: LinkSigner,
    private readonly publicUrl: PublicUrl,
  ) {}

  @Post('upload-links')
  @OpenTo('member', 'Make a link that takes one upload, with no key')
  @ApiIdempotencyKey()
  @ApiCreatedResponse({ type: UploadLinkJson, description: 'POST the file to its `url`.' })
  async createUploadLink(
    @KeyHolder() { workspaceId, keyId, subject }: Caller,
    @Body() body: UploadLinkBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<UploadLinkJson> {
    const made = await this.keyed.once(response, async () => {
      const documentId = randomUUID();
      const maxBytes = Math.min(body.maxBytes ?? Infinity, this.limits.uploadBytes);
      const link = this.issue(response.req, 'upload', {
        workspaceId,
        documentId,
        maxBytes,
        keyId,
        subject,
        onBehalfOf: onBehalfOf(response.req),
        expiresAt: body.expiresAt(),
        externalId: body.externalId ? canonical(body.externalId) : undefined,
      });
      await this.database.call(auditRoutines.recordLink, {
        workspaceId,
        linkId: documentId,
        documentId: null,
        versionId: null,
        outputKind: null,
      });
      return { ...link, documentId, maxBytes };
    });
    return { ...made, expiresAt: new Date(made.expiresAt) };
  }

  @Post('documents/:id/links')
  @OpenTo('member', 'Make a link that downloads one version, or its output, with no key')
  @ApiIdempotencyKey()
  @ApiOperation({
    description: 'It can be made before the verdict, since each use passes the gate.',
  })
  @ApiCreatedResponse({ type: DownloadLinkJson, description: 'GET its `url`.' })
  async createDownloadLink(
    @KeyHolder() { workspaceId, keyId, subject }: Caller,
    @Param('id', IdPipe) id: string,
    @Body() body: DownloadLinkBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<DownloadLinkJson> {
    const key = { workspaceId, id };
    const document = await findDocument(this.database, key);
    if (document === undefined) throw notFound('document');
    // Fixed now, so that the holder never gets bytes that are uploaded later.
    const version = body.version ?? document.servedVersion;
    const stored = await findVersion(this.database, key, version);
    if (!stored) throw notFound('version');

    const output = body.output ?? undefined;
    const answer = output ? await findOutput(this.database, key, output, version) : undefined;
    if (answer?.outcome === 'unknown_kind') throw unknownKind();

    const made = await this.keyed.once(response, async () => {
      const linkId = randomUUID();
      const link = this.issue(response.req, 'download', {
        workspaceId,
        documentId: id,
        version,
        output,
        linkId,
        keyId,
        subject,
        onBehalfOf: onBehalfOf(response.req),
        expiresAt: body.expiresAt(),
        inline: body.disposition === 'inline',
      });
      await this.database.call(auditRoutines.recordLink, {
        workspaceId,
        linkId,
        documentId: id,
        versionId: stored.id,
        outputKind: output ?? null,
      });
      return { ...link, version };
    });
    return { ...made, expiresAt: new Date(made.expiresAt) };
  }

  private issue<Kind extends keyof Links>(
    request: Request,
    kind: Kind,
    link: Links[Kind],
  ): { url: string; expiresAt: number } {
    const url = this.publicUrl.ofLink(kind, this.signer.sign(kind, link), request);
    return { url, expiresAt: link.expiresAt };
  }
}
