import { join } from 'node:path';
import { Extractor } from '@mailroom/extraction';
import { Log, Settings } from '@mailroom/runtime';
import { isolatesNetwork } from '@mailroom/sandbox';
import { Module } from '@nestjs/common';
import { Ocr } from './ocr';

async function createExtractor(settings: Settings, log: Log): Promise<Extractor> {
  const extractor = new Extractor(settings, join(__dirname, 'sandbox'));
  extractor.keepSpare();
  log.info({ networkNamespace: await isolatesNetwork() }, 'sandbox ready');
  return extractor;
}

@Module({
  providers: [Ocr, { provide: Extractor, useFactory: createExtractor, inject: [Settings, Log] }],
})
export class OcrWorkerModule {}
