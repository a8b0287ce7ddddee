import { AddressGuard, SecretBox } from '@mailroom/deliveries';
import { Settings } from '@mailroom/runtime';
import { Module } from '@nestjs/common';
import { BodyLimits } from '../http/body-limits';
import { ChecksController } from './checks.controller';
import { DeliveriesController } from './deliveries.controller';
import { DeliveryResolver } from './delivery-resolver';
import { DestinationsController } from './destinations.controller';
import { InboundController } from './inbound.controller';
import { SignatureVerifier } from './signature-verifier';

@Module({
  controllers: [DestinationsController, DeliveriesController, ChecksController, InboundController],
  providers: [
    DeliveryResolver,
    SignatureVerifier,
    BodyLimits,
    ...[AddressGuard, SecretBox].map((type) => ({
      provide: type,
      useFactory: (settings: Settings) => new type(settings),
      inject: [Settings],
    })),
  ],
  exports: [BodyLimits, AddressGuard, DeliveryResolver, SecretBox, SignatureVerifier],
})
export class DeliveriesModule {}
