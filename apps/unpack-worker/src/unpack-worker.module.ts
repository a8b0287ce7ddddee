import { join } from 'node:path';
import { Unpacker } from '@mailroom/unpacking';
import { Module } from '@nestjs/common';
import { Unpack } from './unpack';

const unpacker = new Unpacker(join(__dirname, 'sandbox'));

@Module({ providers: [Unpack, { provide: Unpacker, useValue: unpacker }] })
export class UnpackWorkerModule {}
