import { Database, isUuid } from '@mailroom/database';
import {
  DECISIONS,
  DELIVERY_STATUSES,
  deliveryRoutines,
  listDeliveries,
  type DeliveryStatus,
} from '@mailroom/deliveries';
import { Log } from '@mailroom/runtime';
import {
  Controller,
  Get,
  HttpCode,
  Param,
  Post,
  Query,
  Req,
  Res,
  applyDecorators,
} from '@nestjs/common';
import {
  ApiBearerAuth,
  ApiBody,
  ApiOkResponse,
  ApiOperation,
  ApiProperty,
  ApiPropertyOptional,
  ApiSchema,
} from '@nestjs/swagger';
import { IsIn, IsOptional } from 'class-validator';
import type { Request, Response } from 'express';
import { KeyHolder, requireAdmin, type Caller } from '../access/access';
import { BodyLimits } from '../http/body-limits';
import { Follows, IdPipe, validated } from '../http/input';
import { readJsonObject } from '../http/json';
import { correlationIdOf } from '../http/observe-requests';
import { ApiPageResponse, BY_CREATION, PageQuery, pageOf, type PageJson } from '../http/paging';
import { Problem } from '../http/problem';
import { DeliveryJson, deliveryJson } from './delivery-json';
import { readDelivery } from './read-delivery';

const IdFilter = (): PropertyDecorator =>
  applyDecorators(
    ApiPropertyOptional({ format: 'uuid' }),
    IsOptional(),
    Follows((id) => (isUuid(id) ? undefined : 'must be a UUID'), 'invalid_id'),
  );

class DeliveryListQuery extends PageQuery {
  @ApiPropertyOptional({ type: String, enum: DELIVERY_STATUSES })
  @IsOptional()
  @IsIn(DELIVERY_STATUSES)
  status?: DeliveryStatus;

  @IdFilter() documentId?: string;
  @IdFilter() destinationId?: string;
  @IdFilter() jobId?: string;
}

@ApiSchema({ name: 'DeliveryDecision' })
class DecisionBody {
  @ApiProperty({ type: String, enum: DECISIONS })
  @IsIn(DECISIONS)
  outcome!: (typeof DECISIONS)[number];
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
    const key = { workspaceId: caller.workspaceId, deliveryId };
    const decided = { ...key, decision: body.outcome, correlationId: correlationIdOf(response) };
    const { outcome } = await this.database.callOne(deliveryRoutines.resolve, decided);
    const delivery = await readDelivery(this.database, caller, deliveryId);
    if (outcome !== 'resolved') {
      throw new Problem(
        'delivery_not_resolvable',
        `The delivery is ${delivery.status}. Only an unknown one can be settled, and only an unknown or failed one resent.`,
        delivery.status,
      );
    }
    this.log.info({ ...decided, by: caller.principal }, 'delivery resolved');
    return delivery;
  }
}
