import { Database } from '@mailroom/database';
import { listPlatformDeliveries } from '@mailroom/deliveries';
import { Body, Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Response } from 'express';
import { OpenTo, PlatformPrincipal } from '../access/access';
import { DecisionBody, DeliveryQuery } from '../deliveries/delivery-inputs';
import { DeliveryResolver } from '../deliveries/delivery-resolver';
import { IdFilter, IdPipe } from '../http/input';
import { ApiPageResponse, BY_CREATION, pageOf, type PageJson } from '../http/paging';
import { Problem } from '../http/problem';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { PlatformDeliveryJson, platformDeliveryJson } from './platform-delivery-json';

class PlatformDeliveryQuery extends DeliveryQuery {
  @IdFilter() workspaceId?: string;
}

@Controller('v1/platform/deliveries')
export class PlatformDeliveriesController {
  constructor(
    private readonly database: Database,
    private readonly resolver: DeliveryResolver,
  ) {}

  @Get()
  @OpenTo('platform', "List the deliveries to the platform's webhook")
  @ApiPageResponse(PlatformDeliveryJson)
  listPlatformDeliveries(
    @Query() query: PlatformDeliveryQuery,
  ): Promise<PageJson<PlatformDeliveryJson>> {
    return pageOf(
      query,
      BY_CREATION,
      (page) => listPlatformDeliveries(this.database, query, page),
      platformDeliveryJson,
    );
  }

  @Get(':id')
  @OpenTo('platform', "Read a delivery to the platform's webhook")
  @ApiOkResponse({ type: PlatformDeliveryJson, description: 'The delivery.' })
  async getPlatformDelivery(@Param('id', IdPipe) id: string): Promise<PlatformDeliveryJson> {
    const [delivery] = (await listPlatformDeliveries(this.database, { id }, { limit: 1 })).rows;
    if (delivery === undefined) throw missing();
    return platformDeliveryJson(delivery);
  }

  @Post(':id/resolve')
  @OpenTo('platform', 'Settle or resend an unknown delivery, or resend a failed one')
  @ApiIdempotencyKey()
  @HttpCode(200)
  @ApiOkResponse({ type: PlatformDeliveryJson, description: 'The delivery after the decision.' })
  async resolvePlatformDelivery(
    @PlatformPrincipal() by: string,
    @Param('id', IdPipe) deliveryId: string,
    @Body() body: DecisionBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<PlatformDeliveryJson> {
    const read = (): Promise<PlatformDeliveryJson> => this.getPlatformDelivery(deliveryId);
    const { workspaceId } = await read();
    const resolution = { workspaceId, deliveryId, decision: body.outcome, by, missing };
    return this.resolver.resolve(resolution, response, read);
  }
}

const missing = (): Problem => new Problem('not_found', 'The platform has no such delivery.');
