import { Database } from '@mailroom/database';
import {
  UploadReservations,
  VerdictWatch,
  acceptUpload,
  findDocument,
  findEarlierUpload,
  requestRescan,
  type Acceptance,
} from '@mailroom/documents';
import { Log } from '@mailroom/runtime';
import { Storage } from '@mailroom/storage';
import { Controller, Param, Post, Query, Res, applyDecorators } from '@nestjs/common';
import { ApiAcceptedResponse, ApiExtraModels, ApiOperation, getSchemaPath } from '@nestjs/swagger';
import type { Response } from 'express';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { workspaceInactive } from '../access/workspace-state';
import { DocumentJson, sendDocument } from '../documents/document-json';
import { WaitQuery } from '../documents/inputs';
import { BodyLimits } from '../http/body-limits';
import { IdPipe } from '../http/input';
import { closeSignalOf, correlationIdOf } from '../http/observe-requests';
import { contentBlocked, notFound } from '../http/problem';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { UploadAdmission } from './admission';
import { fileBody } from './file-body';
import {
  UploadMetadata,
  UploadQuery,
  identityOf,
  keyReused,
  nameMissing,
  readUpload,
} from './upload-request';

const FILE_BODY = fileBody({ metadata: { $ref: getSchemaPath(UploadMetadata) } });

function ApiAcceptance(requestBody?: typeof FILE_BODY): MethodDecorator {
  return applyDecorators(
    ApiOperation({ requestBody }),
    ApiIdempotencyKey(),
    ApiAcceptedResponse({ type: DocumentJson, description: 'Stored, and certain to be scanned.' }),
  );
}

/** The routes that make a new version, and with it a scan job. */
@Controller('v1/documents')
@ApiExtraModels(UploadMetadata)
export class UploadsController {
  constructor(
    private readonly database: Database,
    private readonly storage: Storage,
    private readonly verdicts: VerdictWatch,
    private readonly admission: UploadAdmission,
    private readonly reservations: UploadReservations,
    private readonly limits: BodyLimits,
    private readonly log: Log,
  ) {}

  @Post()
  @OpenTo('member', 'Upload a document')
  @ApiAcceptance(FILE_BODY)
  uploadDocument(
    @KeyHolder() caller: Caller,
    @Query() query: UploadQuery,
    @Res() response: Response,
  ): Promise<void> {
    return this.upload(caller, null, query, response);
  }

  @Post(':id/versions')
  @OpenTo('member', 'Upload a new version')
  @ApiAcceptance(FILE_BODY)
  async uploadVersion(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Query() query: UploadQuery,
    @Res() response: Response,
  ): Promise<void> {
    // Before the body, so that a wrong id costs neither the client an upload nor us a blob.
    const document = await findDocument(this.database, { workspaceId: caller.workspaceId, id });
    if (document === undefined) throw notFound('document');
    return this.upload(caller, id, query, response);
  }

  @Post(':id/rescan')
  @OpenTo('admin', 'Scan the same bytes again, as a new version')
  @ApiAcceptance()
  async rescanDocument(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Query() query: WaitQuery,
    @Res() response: Response,
  ): Promise<void> {
    const key = { workspaceId: caller.workspaceId, id };
    return this.answer(
      caller,
      await requestRescan(this.database, key, identityOf(response)),
      query,
      response,
    );
  }

  private async upload(
    caller: Caller,
    documentId: string | null,
    query: UploadQuery,
    response: Response,
  ): Promise<void> {
    const { workspaceId } = caller;
    const request = { ...identityOf(response), workspaceId, documentId };
    const isRepeat = async (): Promise<boolean> =>
      (await findEarlierUpload(this.database, request)) !== undefined;

    const stored = await this.admission.admit({ workspaceId, response, isRepeat }, async () => {
      const sent = await readUpload(response.req, query, this.limits);
      if (documentId === null && sent.name === null) throw nameMissing();
      return acceptUpload(this.database, this.storage, { ...sent, ...request }, this.reservations);
    });
    return this.answer(caller, stored, query, response);
  }

  private async answer(
    { workspaceId }: Caller,
    acceptance: Acceptance,
    query: WaitQuery,
    response: Response,
  ): Promise<void> {
    switch (acceptance.outcome) {
      case 'not_found':
        throw notFound('document');
      case 'suspended':
      case 'deleted':
        throw workspaceInactive(acceptance.outcome);
      case 'found_malicious':
        throw contentBlocked('malware_found');
      case 'key_reused':
        throw keyReused();
      case 'accepted':
      case 'replayed': {
        const { outcome, documentId: id, jobId } = acceptance;
        const correlationId = correlationIdOf(response);
        this.log.info({ correlationId, workspaceId, documentId: id, jobId }, `version ${outcome}`);
        const document = await this.verdicts.read(
          { workspaceId, id },
          query.waitMs(),
          () => closeSignalOf(response),
          outcome === 'accepted',
        );
        sendDocument(response.status(202).setHeader('Location', `/v1/documents/${id}`), document);
      }
    }
  }
}
