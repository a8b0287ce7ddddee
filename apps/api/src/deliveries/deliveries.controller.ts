import { Database } from '@mailroom/database';
import { listDeliveries } from '@mailroom/deliveries';
import { Body, Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Response } from 'express';
import { KeyHolder, OpenTo, type Caller } from '../access/access';
import { IdFilter, IdPipe } from '../http/input';
import { ApiPageResponse, BY_CREATION, pageOf, type PageJson } from '../http/paging';
import { notFound, type Problem } from '../http/problem';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { DecisionBody, DeliveryQuery } from './delivery-inputs';
import { DeliveryJson, deliveryJson } from './delivery-json';
import { DeliveryResolver } from './delivery-resolver';
import { readDelivery } from './read-delivery';

class DeliveryListQuery extends DeliveryQuery {
  @IdFilter() destinationId?: string;
  @IdFilter() jobId?: string;
}

@Controller('v1/deliveries')
export class DeliveriesController {
  constructor(
    private readonly database: Database,
    private readonly resolver: DeliveryResolver,
  ) {}

  @Get()
  @OpenTo('admin', 'List deliveries')
  @ApiPageResponse(DeliveryJson)
  listDeliveries(
    @KeyHolder() caller: Caller,
    @Query() query: DeliveryListQuery,
  ): Promise<PageJson<DeliveryJson>> {
    return pageOf(
      query,
      BY_CREATION,
      (page) => listDeliveries(this.database, caller.workspaceId, query, page),
      deliveryJson,
    );
  }

  @Get(':id')
  @OpenTo('admin', 'Read a delivery')
  @ApiOkResponse({ type: DeliveryJson, description: 'The delivery.' })
  getDelivery(@KeyHolder() caller: Caller, @Param('id', IdPipe) id: string): Promise<DeliveryJson> {
    return readDelivery(this.database, caller, id);
  }

  @Post(':id/resolve')
  @OpenTo('admin', 'Settle or resend an unknown delivery, or resend a failed one')
  @ApiIdempotencyKey()
  @HttpCode(200)
  @ApiOkResponse({ type: DeliveryJson, description: 'The delivery after the decision.' })
  async resolveDelivery(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) deliveryId: string,
    @Body() body: DecisionBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<DeliveryJson> {
    const read = (): Promise<DeliveryJson> => readDelivery(this.database, caller, deliveryId);
    // The routine would resolve the platform's deliveries too. This read does not find them.
    await read();
    const { workspaceId, principal: by } = caller;
    const resolution = { workspaceId, deliveryId, decision: body.outcome, by, missing };
    return this.resolver.resolve(resolution, response, read);
  }
}

const missing = (): Problem => notFound('delivery');
