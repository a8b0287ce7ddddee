import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootModule } from '@mailroom/capability';
import { NestFactory } from '@nestjs/core';
import { ApiModule } from './api.module';
import { clientTypes } from './fixtures/client-types';
import { describeApi } from './openapi';

const at = (path) => join(__dirname, '../../..', path);

let description;
beforeAll(async () => {
  // A preview builds no provider, so it needs no database or storage.
  const options = { preview: true, logger: false, abortOnError: false };
  const app = await NestFactory.create(rootModule({}, ApiModule), options);
  description = JSON.parse(JSON.stringify(describeApi(app)));
});

it("matches the client's types, which `npm run client:types` rewrites", () => {
  const file = at('libs/client/src/api-types.ts');
  const fresh = execFileSync(at('node_modules/.bin/prettier'), ['--stdin-filepath', file], {
    input: clientTypes(description),
    encoding: 'utf8',
  });
  if (process.env.WRITE_CLIENT_TYPES) writeFileSync(file, fresh);
  expect(readFileSync(file, 'utf8')).toBe(fresh);
});
