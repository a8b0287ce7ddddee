import { DestinationClient, SecretBox } from '@mailroom/deliveries';
import { Settings } from '@mailroom/runtime';
import { Module } from '@nestjs/common';
import { CheckDelivery } from './check-delivery';
import { CheckScheduler } from './check-scheduler';
import { Deliver } from './deliver';

@Module({
  providers: [
    Deliver,
    CheckDelivery,
    CheckScheduler,
    ...[DestinationClient, SecretBox].map((type) => ({
      provide: type,
      useFactory: (settings: Settings) => new type(settings),
      inject: [Settings],
    })),
  ],
})
export class DeliveriesModule {}
