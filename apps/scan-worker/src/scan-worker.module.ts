import { Health, Log, Settings } from '@mailroom/runtime';
import { ScanEngine, createScanEngine } from '@mailroom/scanning';
import { Module } from '@nestjs/common';
import { Scan } from './scan';
import { ScanMetrics } from './scan-metrics';

@Module({
  providers: [
    Scan,
    ScanMetrics,
    { provide: ScanEngine, useFactory: createScanEngine, inject: [Settings, Log, Health] },
  ],
})
export class ScanWorkerModule {}
