import { join } from 'node:path';
import { Previewer } from '@mailroom/extraction';
import { Module } from '@nestjs/common';
import { Preview } from './preview';

const previewer = new Previewer(join(__dirname, 'sandbox'));

@Module({ providers: [Preview, { provide: Previewer, useValue: previewer }] })
export class PreviewWorkerModule {}
