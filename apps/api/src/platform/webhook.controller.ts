import { Database } from '@mailroom/database';
import {
  AddressGuard,
  SecretBox,
  platformWebhookRoutines,
  setPlatformWebhook,
  withdrawDeliveries,
} from '@mailroom/deliveries';
import { Log } from '@mailroom/runtime';
import { Body, Controller, Delete, Get, HttpCode, Put, Res } from '@nestjs/common';
import {
  ApiNoContentResponse,
  ApiOkResponse,
  ApiProperty,
  ApiPropertyOptional,
  ApiSchema,
} from '@nestjs/swagger';
import { IsBoolean } from 'class-validator';
import type { Response } from 'express';
import { OpenTo, PlatformPrincipal } from '../access/access';
import { KeepOldSecret, checkAddresses, urlValidator } from '../deliveries/destination-inputs';
import { Follows, IfGiven } from '../http/input';
import { Problem } from '../http/problem';
import { ApiIdempotencyKey } from '../idempotency/idempotency-key';
import { KeyedRequests } from '../idempotency/keyed-requests';

@ApiSchema({ name: 'NewPlatformWebhook' })
class WebhookBody {
  @ApiProperty({ format: 'uri' }) @Follows(urlValidator) url!: string;

  @ApiPropertyOptional({ description: 'Whether it may get a delivery twice. True unless given.' })
  @IfGiven()
  @IsBoolean()
  idempotent?: boolean;

  @ApiPropertyOptional({ description: 'Replace the secret, and show the new one once.' })
  @IfGiven()
  @IsBoolean()
  rotateSecret?: boolean;

  @KeepOldSecret() keepOldSecretSeconds?: number;
}

@ApiSchema({ name: 'PlatformWebhook' })
class WebhookJson {
  @ApiProperty({ format: 'uri' }) url!: string;
  @ApiProperty() idempotent!: boolean;
  @ApiProperty({
    type: Date,
    nullable: true,
    description: 'Until then, the replaced secret signs too.',
  })
  oldSecretExpiresAt!: Date | null;
  @ApiProperty() updatedAt!: Date;
  @ApiPropertyOptional({ description: 'Shown only in the answer that makes it.' }) secret?: string;
}

@Controller('v1/platform/webhook')
export class WebhookController {
  constructor(
    private readonly database: Database,
    private readonly keyed: KeyedRequests,
    private readonly secrets: SecretBox,
    private readonly guard: AddressGuard,
    private readonly log: Log,
  ) {}

  @Put()
  @OpenTo('platform', "Set the webhook for every workspace's verdicts")
  @ApiIdempotencyKey()
  @ApiOkResponse({ type: WebhookJson, description: 'A new one comes with its secret, this once.' })
  async setPlatformWebhook(
    @PlatformPrincipal() by: string,
    @Body() body: WebhookBody,
    @Res({ passthrough: true }) response: Response,
  ): Promise<WebhookJson> {
    checkAddresses(this.guard, body);
    const { idempotent = true, rotateSecret = false, keepOldSecretSeconds } = body;
    const webhook = { url: new URL(body.url).href, idempotent, rotateSecret, keepOldSecretSeconds };
    const { created, secret } = await this.keyed.once(response, () =>
      setPlatformWebhook(this.database, this.secrets, webhook),
    );
    this.log.info({ created, rotateSecret, by }, 'platform webhook set');
    return Object.assign(await this.getPlatformWebhook(), { secret });
  }

  @Get()
  @OpenTo('platform', "Read the platform's webhook")
  @ApiOkResponse({ type: WebhookJson, description: 'The webhook, without its secret.' })
  async getPlatformWebhook(): Promise<WebhookJson> {
    const [webhook] = await this.database.call(platformWebhookRoutines.read, {});
    if (webhook === undefined) throw new Problem('not_found', 'The platform has no webhook.');
    return webhook;
  }

  @Delete()
  @OpenTo('platform', "Remove the platform's webhook")
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Nothing more is sent to it.' })
  async removePlatformWebhook(@PlatformPrincipal() by: string): Promise<void> {
    await this.database.call(platformWebhookRoutines.remove, {});
    this.log.info({ by }, 'platform webhook removed');
    await withdrawDeliveries(this.database, null);
  }
}
