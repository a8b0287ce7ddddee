import { Module } from '@nestjs/common';
import { Automation } from './automation';

@Module({ providers: [Automation] })
export class AutomationWorkerModule {}
