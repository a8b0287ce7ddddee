import { randomUUID } from 'node:crypto';
import { Database } from '@mailroom/database';
import {
  AddressGuard,
  SecretBox,
  destinationRoutines,
  findDestination,
  listDestinations,
  newSecret,
  overlapSeconds,
  withdrawDeliveries,
} from '@mailroom/deliveries';
import { Log } from '@mailroom/runtime';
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
  Req,
  Res,
} from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { ApiIfMatch, ifMatch, revisionMismatch } from '../http/if-match';
import { IdPipe } from '../http/input';
import { ApiPageResponse, BY_CREATION, PageQuery, pageOf, type PageJson } from '../http/paging';
import { Problem, notFound } from '../http/problem';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { KeyedRequests } from '../idempotency/keyed-requests';
import {
  DestinationBody,
  DestinationPatchBody,
  NO_FIELDS,
  applyFields,
  checkAddresses,
} from './destination-inputs';
import { DestinationJson, destinationJson } from './destination-json';

@Controller('v1/destinations')
export class DestinationsController {
  constructor(
    private readonly database: Database,
    private readonly keyed: KeyedRequests,
    private readonly secrets: SecretBox,
    private readonly guard: AddressGuard,
    private readonly log: Log,
  ) {}

  @Post()
  @OpenTo('admin', 'Add a destination')
  @ApiIdempotencyKey()
  @ApiCreatedResponse({
    type: DestinationJson,
    description: "It holds a webhook's secret, this once.",
  })
  async createDestination(
    @KeyHolder() caller: Caller,
    @Body() body: DestinationBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<DestinationJson> {
    const fields = applyFields(body.type, NO_FIELDS, body);
    checkAddresses(this.guard, body);

    const { id, secret } = await this.keyed.once(response, async () => {
      const key = { workspaceId: caller.workspaceId, id: randomUUID() };
      const made = body.type === 'webhook' ? newSecret() : undefined;
      const sealedSecret = made ? this.secrets.seal(made, key.id) : null;
      await this.database.call(destinationRoutines.create, {
        ...key,
        ...fields,
        type: body.type,
        sealedSecret,
      });
      this.log.info({ ...key, by: caller.principal }, 'destination added');
      return { id: key.id, secret: made };
    });
    response.location(`/v1/destinations/${id}`);
    return Object.assign(await this.getDestination(caller, id, response), { secret });
  }

  @Get()
  @OpenTo('admin', 'List destinations')
  @ApiPageResponse(DestinationJson)
  listDestinations(
    @KeyHolder() caller: Caller,
    @Query() query: PageQuery,
  ): Promise<PageJson<DestinationJson>> {
    return pageOf(
      query,
      BY_CREATION,
      (page) => listDestinations(this.database, caller.workspaceId, page),
      destinationJson,
    );
  }

  @Get(':id')
  @OpenTo('admin', 'Read a destination')
  @ApiOkResponse({
    type: DestinationJson,
    description: 'The destination. Its ETag is its revision.',
  })
  async getDestination(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Res({ passthrough: true }) response: Response,
  ): Promise<DestinationJson> {
    const destination = await findDestination(this.database, caller.workspaceId, id);
    if (destination === null) throw notFound('destination');
    response.setHeader('ETag', `"${destination.revision}"`);
    return destinationJson(destination);
  }

  @Patch(':id')
  @OpenTo('admin', 'Edit a destination, or replace its secret')
  @ApiIdempotencyKey()
  @ApiIfMatch()
  @ApiOkResponse({ type: DestinationJson, description: 'The destination after the edit.' })
  async editDestination(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
    @Body() patch: DestinationPatchBody,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<DestinationJson> {
    const { secret } = await this.keyed.once(response, () => this.edit(caller, id, patch, request));
    const key = { workspaceId: caller.workspaceId, id };
    if (patch.approved === false) await withdrawDeliveries(this.database, key);
    return Object.assign(await this.getDestination(caller, id, response), { secret });
  }

  @Delete(':id')
  @OpenTo('admin', 'Delete a destination that no rule names')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Its waiting deliveries are given up.' })
  async deleteDestination(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) id: string,
  ): Promise<void> {
    const key = { workspaceId: caller.workspaceId, id };
    const { outcome, ruleName } = await this.database.callOne(destinationRoutines.delete, key);
    if (outcome === 'not_found') throw notFound('destination');
    if (outcome === 'in_use') {
      throw new Problem(
        'destination_in_use',
        `The rule ${JSON.stringify(ruleName)} delivers to it. Change or delete that rule first.`,
      );
    }
    this.log.info({ ...key, by: caller.principal }, 'destination deleted');
    await withdrawDeliveries(this.database, key);
  }

  private async edit(
    caller: Caller,
    id: string,
    patch: DestinationPatchBody,
    request: Request,
  ): Promise<{ secret?: string }> {
    const before = await findDestination(this.database, caller.workspaceId, id);
    if (before === null) throw notFound('destination');
    if (!ifMatch(request)(before.revision)) throw revisionMismatch('destination');
    const after = { ...before, ...applyFields(before.type, before, patch) };
    checkAddresses(this.guard, patch);

    const secret = patch.rotateSecret ? newSecret() : undefined;
    const keepOldSeconds = overlapSeconds(patch);
    const touchesOldSecret = keepOldSeconds !== null && before.oldSecretExpiresAt !== null;
    // A new revision ends background checks, so an edit that changes nothing makes none.
    if (
      secret !== undefined ||
      touchesOldSecret ||
      JSON.stringify(after) !== JSON.stringify(before)
    ) {
      const sealedSecret = secret ? this.secrets.seal(secret, id) : null;
      const { updated } = await this.database.callOne(destinationRoutines.update, {
        ...after,
        sealedSecret,
        keepOldSeconds,
      });
      if (!updated) throw new Problem('edit_conflict', 'Another edit came first. Try again.');
      this.log.info(
        { workspaceId: caller.workspaceId, id, by: caller.principal },
        'destination edited',
      );
    }
    return { secret };
  }
}
