import { Module } from '@nestjs/common';
import { DeliveriesModule } from '../deliveries/deliveries.module';
import { KeysController } from './keys.controller';
import { PlatformDeliveriesController } from './platform-deliveries.controller';
import { WebhookController } from './webhook.controller';
import { WorkspacesController } from './workspaces.controller';

@Module({
  imports: [DeliveriesModule],
  controllers: [
    WorkspacesController,
    KeysController,
    WebhookController,
    PlatformDeliveriesController,
  ],
})
export class PlatformModule {}
