import { Module } from '@nestjs/common';
import { Automation } from './automation';
import { DeliveriesModule } from './deliveries/deliveries.module';

@Module({ imports: [DeliveriesModule], providers: [Automation] })
export class AutomationWorkerModule {}
