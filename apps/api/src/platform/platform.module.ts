import { Module } from '@nestjs/common';
import { DeliveriesModule } from '../deliveries/deliveries.module';
import { KeysController } from './keys.controller';
import { LimitsController } from './limits.controller';
import { PlatformAutomationsController } from './platform-automations.controller';
import { PlatformDeliveriesController } from './platform-deliveries.controller';
import { PlatformRunsController } from './platform-runs.controller';
import { WebhookController } from './webhook.controller';
import { WorkspacesController } from './workspaces.controller';

@Module({
  imports: [DeliveriesModule],
  controllers: [
    WorkspacesController,
    KeysController,
    LimitsController,
    WebhookController,
    PlatformDeliveriesController,
    PlatformAutomationsController,
    PlatformRunsController,
  ],
})
export class PlatformModule {}
