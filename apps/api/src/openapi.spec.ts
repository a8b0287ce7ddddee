import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootModule } from '@mailroom/startup';
import { NestFactory } from '@nestjs/core';
import { ApiModule } from './api.module';
import { clientTypes } from './fixtures/client-types';
import { PROBLEM_STATUS } from './http/problem';
import { describeApi } from './openapi';

const at = (path) => join(__dirname, '../../..', path);

let description, operations;
beforeAll(async () => {
  // A preview builds no provider, so it needs no database or storage.
  const options = { preview: true, logger: false, abortOnError: false };
  const app = await NestFactory.create(rootModule({}, ApiModule), options);
  description = describeApi(app);
  operations = Object.entries(description.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, rest]) => ({
      path,
      method: method.toUpperCase(),
      ...rest,
    })),
  );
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

describe('docs/api.md', () => {
  const reference = readFileSync(at('docs/api.md'), 'utf8');
  const rows = (pattern) =>
    [...reference.matchAll(pattern)].map(([, ...cells]) => cells.join(' ')).sort();

  it('lists exactly the routes, each with who may call it', () => {
    const callerOf = ({ summary, security }) => {
      if (summary.endsWith('(platform)')) return 'Platform';
      if (summary.endsWith('(admin)')) return 'Admin';
      return security ? 'Member' : 'No key';
    };

    expect(rows(/^\| `([A-Z]+ \/.*?)` +\| (.*?) +\|/gm)).toEqual(
      operations.map((one) => `${one.method} ${one.path} ${callerOf(one)}`).sort(),
    );
  });

  it("lists exactly each list's filters", () => {
    const names = (text = '') => [...text.matchAll(/`([\w.]+)`/g)].map(([, name]) => name).sort();
    const filtersOnPage = (path) =>
      path === '/v1/documents'
        ? /^\| Filter .*?\n\n/ms.exec(reference)[0].replace(/ \| .*/g, '')
        : new RegExp(`^\\| \`GET ${path}\`.*Filters?:(.*)`, 'm').exec(reference)?.[1];
    // The audit trail's filters are on its own page.
    const lists = operations
      .filter(({ path }) => path !== '/v1/audit-events')
      .filter(({ parameters }) => parameters.some(({ name }) => name === 'cursor'));

    expect(lists.length).toBeGreaterThan(10);
    for (const { path, parameters } of lists) {
      const filters = parameters
        .filter((one) => one.in === 'query' && !['limit', 'cursor'].includes(one.name))
        .map(({ name }) => name);
      expect([path, names(filtersOnPage(path))]).toEqual([path, filters.sort()]);
    }
  });

  it('lists exactly the problem codes, each with its status', () => {
    const { enum: codes } = description.components.schemas.Problem.properties.code;

    expect(rows(/^\| (\d{3}) +\| `(\w+)`/gm)).toEqual(
      codes.map((code) => `${PROBLEM_STATUS[code]} ${code}`).sort(),
    );
  });
});

it('resolves every reference, and names operations once', () => {
  const references = [...JSON.stringify(description).matchAll(/"\$ref":"(.*?)"/g)];
  expect(references.length).toBeGreaterThan(0);
  for (const [, target] of references) {
    expect(description).toHaveProperty(target.split('/').slice(1));
  }
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
});

it('gives every operation a summary, its path parameters and the body of its success', () => {
  for (const { method, path, summary, parameters, responses } of operations) {
    const declared = parameters.filter((one) => one.in === 'path').map(({ name }) => `{${name}}`);
    const successes = Object.keys(responses).filter((status) => status.startsWith('2'));
    const bodiless = successes.filter((status) => status !== '204' && !responses[status].content);
    expect({ method, path, summary, declared: declared.sort(), successes, bodiless }).toEqual({
      method,
      path,
      summary: expect.stringMatching(/^[A-Z]/),
      declared: (path.match(/\{\w+\}/g) ?? []).sort(),
      successes: expect.arrayContaining([expect.any(String)]),
      bodiless: [],
    });
  }
});

it('has no POST that a lost answer makes unsafe to repeat', () => {
  const safeToRepeat = [
    // They change nothing.
    '/v1/automations/try',
    '/v1/automations/{id}/try',
    // They can happen only once to what they name.
    '/v1/inbound/{destinationId}',
    '/v1/jobs/{id}/cancel',
    '/v1/links/upload/{token}',
    '/v1/reports/{jobId}/revoke',
  ];
  const keyless = operations.filter(
    ({ method, parameters }) =>
      method === 'POST' && !parameters.some(({ name }) => name === 'Idempotency-Key'),
  );
  expect(keyless.map(({ path }) => path).sort()).toEqual(safeToRepeat);
});
