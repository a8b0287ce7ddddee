import { Database } from '@mailroom/database';
import {
  LONGEST_RESUMABLE_SECONDS,
  UploadReservations,
  acceptLinkedUpload,
  findOutputBehind,
  passGate,
} from '@mailroom/documents';
import { Log } from '@mailroom/runtime';
import { Storage } from '@mailroom/storage';
import { Controller, Get, Post, Query, Res } from '@nestjs/common';
import { ApiAcceptedResponse, ApiOperation } from '@nestjs/swagger';
import type { Response } from 'express';
import { LinkTerms, OpenTo } from '../access/access';
import { declareVersionDownload } from '../audit/downloads';
import { sendAttachment } from '../documents/attachment';
import { ApiDownload } from '../documents/content.controller';
import { gateProblem } from '../documents/gate-problem';
import { BodyLimits } from '../http/body-limits';
import { correlationIdOf } from '../http/observe-requests';
import { sendOutput } from '../outputs/send-output';
import { UploadAdmission } from '../uploads/admission';
import { fileBody } from '../uploads/file-body';
import { ApiTusCreation } from '../uploads/resumable/tus-openapi';
import { TusUploads } from '../uploads/resumable/tus-uploads';
import { metadataRefused, nameMissing, readUpload } from '../uploads/upload-request';
import { checkLink, refusalProblem } from './link-check';
import { LinkedUploadQuery } from './link-inputs';
import { LinkedUploadJson } from './link-json';
import { LinkSigner, type Links } from './link-signer';
import { sendOutputPreview, sendPreview } from './preview';
import { LINKS_PATH, PublicUrl } from './public-url';

type Stored = Awaited<ReturnType<typeof acceptLinkedUpload>> & { name: string };

/** What a link's URL leads to. */
@Controller(LINKS_PATH)
export class LinkHolderController {
  constructor(
    private readonly database: Database,
    private readonly storage: Storage,
    private readonly admission: UploadAdmission,
    private readonly reservations: UploadReservations,
    private readonly limits: BodyLimits,
    private readonly tus: TusUploads,
    private readonly signer: LinkSigner,
    private readonly publicUrl: PublicUrl,
    private readonly log: Log,
  ) {}

  @Post('upload/:token')
  @OpenTo('upload link holder', "Send an upload link's one file")
  @ApiOperation({ requestBody: fileBody() })
  @ApiAcceptedResponse({
    type: LinkedUploadJson,
    description: 'Stored, and certain to be scanned.',
  })
  @ApiTusCreation(false)
  async uploadByLink(
    @LinkTerms() link: Links['upload'],
    @Query() query: LinkedUploadQuery,
    @Res() response: Response,
  ): Promise<void> {
    if (response.req.get('Tus-Resumable') !== undefined) return this.beginResumable(link, response);
    const { workspaceId, documentId, maxBytes, externalId = null } = link;
    const ids = { correlationId: correlationIdOf(response), workspaceId, documentId };

    const store = async (): Promise<Stored> => {
      const { name, content, ...metadata } = await readUpload(
        response.req,
        query,
        this.limits,
        maxBytes,
      );
      if (name === null) throw nameMissing();
      if (Object.values<unknown>(metadata).some((value) => value !== undefined)) {
        throw metadataRefused();
      }
      const upload = { ...ids, name, externalId, content };
      return {
        name,
        ...(await acceptLinkedUpload(this.database, this.storage, upload, this.reservations)),
      };
    };

    const stored = await this.underLink(link, response, () =>
      this.admission.admit({ workspaceId, response }, store),
    );
    if (stored.outcome !== 'accepted') throw refusalProblem(stored.outcome);
    const { jobId, name, size, sha256, contentType } = stored;
    this.log.info({ ...ids, jobId }, 'version accepted');
    response
      .status(202)
      .json({ id: documentId, name, size, sha256, contentType } satisfies LinkedUploadJson);
  }

  @Get('download/:token')
  @OpenTo('download link holder', "Read a download link's file, or show it if the link is inline")
  @ApiDownload()
  async downloadByLink(
    @LinkTerms() link: Links['download'],
    @Res() response: Response,
  ): Promise<void> {
    const { workspaceId, documentId, version, output, inline, keyId } = link;
    await checkLink(this.database, workspaceId, null, keyId);
    const key = { workspaceId, id: documentId };

    const gate = await passGate(this.database, key, version);
    declareVersionDownload(response, this.database, gate, {
      part: output === undefined ? 'content' : 'output',
      outputKind: output,
      subjectId: link.linkId,
    });
    if (output === undefined) {
      if (gate.outcome !== 'open') throw gateProblem(gate);
      return (inline ? sendPreview : sendAttachment)(response, gate, this.storage);
    }
    const answer = await findOutputBehind(this.database, key, output, gate);
    if (answer.outcome === 'json') response.setHeader('Content-Disposition', 'attachment');
    const sendFile = inline ? sendOutputPreview : sendAttachment;
    return sendOutput(response, answer, this.storage, { what: 'output', sendFile });
  }

  private beginResumable(link: Links['upload'], response: Response): Promise<void> {
    const locate = (uploadId: string): string => {
      // Like a plain upload, one that began in time may outlast its link.
      const expiresAt = Date.now() + LONGEST_RESUMABLE_SECONDS * 1000;
      const token = this.signer.sign('resume', { ...link, uploadId, expiresAt });
      return this.publicUrl.locate(`${LINKS_PATH}/resume/${token}`);
    };
    return this.underLink(link, response, () =>
      this.tus.create({ workspaceId: link.workspaceId, link }, response, locate),
    );
  }

  /** Checks the link before the body, so that a dead one costs neither the client an upload nor us a blob. */
  private underLink<Result>(
    { workspaceId, documentId, keyId }: Links['upload'],
    response: Response,
    upload: () => Promise<Result>,
  ): Promise<Result> {
    return this.admission.byLink(documentId, response, async () => {
      await this.admission.check(workspaceId, response, () =>
        checkLink(this.database, workspaceId, documentId, keyId),
      );
      return upload();
    });
  }
}
