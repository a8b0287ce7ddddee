import { Database } from '@mailroom/database';
import {
  MAX_FIELDS_BYTES,
  VerdictWatch,
  deletionRoutines,
  editDocument,
  findDocument,
  findVersion,
  listByRelevance,
  listDocuments,
  listVersions,
  versionJson,
  type RankedDocument,
} from '@mailroom/documents';
import { Log } from '@mailroom/runtime';
import {
  Body,
  Controller,
  Delete,
  Get,
  HttpCode,
  Param,
  Patch,
  Query,
  Req,
  Res,
} from '@nestjs/common';
import { ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { ApiIfMatch, ifMatch, revisionMismatch } from '../http/if-match';
import { IdPipe, VersionNumberPipe } from '../http/input';
import { SentOnlyAs } from '../http/json';
import { closeSignalOf, correlationIdOf } from '../http/observe-requests';
import {
  ApiPageResponse,
  BY_CREATION,
  BY_NUMBER,
  BY_RELEVANCE,
  PageQuery,
  pageOf,
  type PageJson,
} from '../http/paging';
import { Problem, notFound } from '../http/problem';
import { DocumentJson, VersionJson, foundJson, sendDocument } from './document-json';
import { DocumentPatchBody, WaitQuery } from './inputs';
import { DocumentListQuery } from './list-query';

@Controller('v1/documents')
export class DocumentsController {
  constructor(
    private readonly database: Database,
    private readonly verdicts: VerdictWatch,
    private readonly log: Log,
  ) {}

  @Get()
  @OpenTo('member', 'List documents')
  @ApiPageResponse(DocumentJson)
  listDocuments(
    @KeyHolder() { workspaceId }: Caller,
    @Query() query: DocumentListQuery,
  ): Promise<PageJson<DocumentJson>> {
    const search = [this.database, workspaceId, query.filter()] as const;
    return query.sort === 'relevance'
      ? pageOf(
          query,
          BY_RELEVANCE,
          (page) => listByRelevance(...search, page),
          (row: RankedDocument) => foundJson(row),
        )
      : pageOf(query, BY_CREATION, (page) => listDocuments(...search, page), foundJson);
  }

  @Get(':id')
  @OpenTo('member', 'Read a document, or wait for its verdict')
  @ApiOkResponse({ type: DocumentJson, description: 'The document.' })
  async getDocument(
    @KeyHolder() { workspaceId }: Caller,
    @Param('id', IdPipe) id: string,
    @Query() query: WaitQuery,
    @Res() response: Response,
  ): Promise<void> {
    const key = { workspaceId, id };
    sendDocument(
      response,
      await this.verdicts.read(key, query.waitMs(), () => closeSignalOf(response)),
    );
  }

  @Patch(':id')
  @OpenTo('member', 'Edit a document with a merge patch (RFC 7396)')
  @SentOnlyAs('application/merge-patch+json', 'application/json')
  @ApiIfMatch()
  @ApiOkResponse({ type: DocumentJson, description: 'The document after the edit.' })
  async editDocument(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Body() body: DocumentPatchBody,
    @Req() request: Request,
    @Res() response: Response,
  ): Promise<void> {
    const patch = body.patchBy(caller);

    const key = { workspaceId: caller.workspaceId, id };
    const edit = await editDocument(this.database, key, patch, ifMatch(request));
    switch (edit.outcome) {
      case 'done':
        sendDocument(response, edit.document);
        return;
      case 'not_found':
        throw notFound('document');
      case 'stale':
        throw revisionMismatch('document');
      case 'fields_too_large':
        throw new Problem(
          'invalid_request',
          `fields would be over ${MAX_FIELDS_BYTES} bytes of JSON.`,
        );
      case 'contended':
        throw new Problem(
          'edit_conflict',
          'Too many edits are racing on this document. Try again.',
        );
    }
  }

  @Delete(':id')
  @OpenTo('admin', 'Delete a document, and purge its bytes and derived data')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Gone, and certain to be purged.' })
  async deleteDocument(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) documentId: string,
    @Res({ passthrough: true }) response: Response,
  ): Promise<void> {
    const { workspaceId } = caller;
    const request = { workspaceId, documentId, correlationId: correlationIdOf(response) };
    const [purge] = await this.database.call(deletionRoutines.deleteDocument, request);
    if (purge === undefined) throw notFound('document');
    if (purge.jobId === null) {
      throw new Problem(
        'legal_hold',
        'The document, or an ancestor or descendant of it, is under a legal hold. GET /v1/documents?legalHold=true lists the holds.',
      );
    }
    this.log.info({ ...request, ...purge }, 'document deleted');
  }

  @Get(':id/versions')
  @OpenTo('member', "List a document's versions")
  @ApiPageResponse(VersionJson)
  async listVersions(
    @KeyHolder() { workspaceId }: Caller,
    @Param('id', IdPipe) id: string,
    @Query() query: PageQuery,
  ): Promise<PageJson<VersionJson>> {
    const key = { workspaceId, id };
    if (!(await findDocument(this.database, key))) throw notFound('document');
    return pageOf(query, BY_NUMBER, (page) => listVersions(this.database, key, page), versionJson);
  }

  @Get(':id/versions/:number')
  @OpenTo('member', 'Read a version')
  @ApiOkResponse({ type: VersionJson, description: 'The version.' })
  async getVersion(
    @KeyHolder() { workspaceId }: Caller,
    @Param('id', IdPipe) id: string,
    @Param('number', VersionNumberPipe) number: number,
  ): Promise<VersionJson> {
    const version = await findVersion(this.database, { workspaceId, id }, number);
    if (version === null) throw notFound('version');
    return versionJson(version);
  }
}
