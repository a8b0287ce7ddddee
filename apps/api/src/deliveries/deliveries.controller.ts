import { Database } from '@mailroom/database';
import { deliveryRoutines, listDeliveries } from '@mailroom/deliveries';
import { Log } from '@mailroom/runtime';
import { Controller, Get, HttpCode, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiBearerAuth, ApiBody, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { KeyHolder, requireAdmin, type Caller } from '../access/access';
import { BodyLimits } from '../http/body-limits';
import { IdPipe, validated } from '../http/input';
import { readJsonObject } from '../http/json';
import { correlationIdOf } from '../http/observe-requests';
import { ApiPageResponse, BY_CREATION, pageOf, type PageJson } from '../http/paging';
import { DecisionBody, DeliveryQuery, IdFilter, notResolvable } from './delivery-inputs';
import { DeliveryJson, deliveryJson } from './delivery-json';
import { readDelivery } from './read-delivery';

class DeliveryListQuery extends DeliveryQuery {
  @IdFilter() destinationId?: string;
  @IdFilter() jobId?: string;
}

@Controller('v1/deliveries')
@ApiBearerAuth()
export class DeliveriesController {
  constructor(
    private readonly database: Database,
    private readonly limits: BodyLimits,
    private readonly log: Log,
  ) {}

  @Get()
  @ApiOperation({ summary: 'List deliveries (admin)' })
  @ApiPageResponse(DeliveryJson)
  listDeliveries(
    @KeyHolder() caller: Caller,
    @Query() query: DeliveryListQuery,
  ): Promise<PageJson<DeliveryJson>> {
    requireAdmin(caller, 'read deliveries');
    return pageOf(
      query,
      BY_CREATION,
      (page) => listDeliveries(this.database, caller.workspaceId, query, page),
      deliveryJson,
    );
  }

  @Get(':id')
  @ApiOperation({ summary: 'Read a delivery (admin)' })
  @ApiOkResponse({ type: DeliveryJson, description: 'The delivery.' })
  getDelivery(@KeyHolder() caller: Caller, @Param('id', IdPipe) id: string): Promise<DeliveryJson> {
    requireAdmin(caller, 'read deliveries');
    return readDelivery(this.database, caller, id);
  }

  @Post(':id/resolve')
  @HttpCode(200)
  @ApiOperation({ summary: 'Settle or resend an unknown delivery, or resend a failed one (admin)' })
  @ApiBody({ type: DecisionBody })
  @ApiOkResponse({ type: DeliveryJson, description: 'The delivery after the decision.' })
  async resolveDelivery(
    @KeyHolder() caller: Caller,
    @Param('id', IdPipe) deliveryId: string,
    @Req() request: Request,
    @Res({ passthrough: true }) response: Response,
  ): Promise<DeliveryJson> {
    requireAdmin(caller, 'resolve a delivery');
    const body = validated(DecisionBody, await readJsonObject(request, this.limits), 'A decision');
    // The routine would resolve the platform's deliveries too. This read does not find them.
    await readDelivery(this.database, caller, deliveryId);
    const key = { workspaceId: caller.workspaceId, deliveryId };
    const decided = { ...key, decision: body.outcome, correlationId: correlationIdOf(response) };
    const { outcome } = await this.database.callOne(deliveryRoutines.resolve, decided);
    const delivery = await readDelivery(this.database, caller, deliveryId);
    if (outcome !== 'resolved') throw notResolvable(outcome, delivery.status);
    this.log.info({ ...decided, by: caller.principal }, 'delivery resolved');
    return delivery;
  }
}
