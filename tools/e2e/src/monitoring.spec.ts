import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LONG_AGO, until } from '@mailroom/testing';
import { Collector } from './fixtures/collector';
import { Stack } from './fixtures/stack';

const stack = Stack.use();
const CALLER = { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8) };

let collector;
let tracing;
beforeEach(async () => {
  collector = await Collector.start();
  tracing = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url };
});
afterEach(() => collector.stop());

async function metric(app, series) {
  const lines = (await (await app.operations('/metrics')).text()).split('\n');
  const line = lines.find((candidate) => candidate.startsWith(`mailroom_${series} `));
  return line && Number(line.split(' ').at(-1));
}

async function expectCleanStop(app) {
  app.signal('SIGTERM');
  expect(await app.exited).toBe(0);
}

test("metrics time a verdict from SQL's record, and show an outage; a silent collector delays nothing", async () => {
  const { client, system } = stack;
  collector.silent = true;
  const upload = await client.upload('waited long');
  const aged = { created_at: LONG_AGO, security_status: 'scanning' };
  await system.tables.update('document_version', aged, { job_id: upload.jobId });
  const [scanner, throughProxy] = await stack.proxy('scanner');
  // Its exports would wait for an hour.
  const patient = { OTEL_EXPORTER_OTLP_TIMEOUT: '3600000' };
  const worker = await stack.startWorker({ ...throughProxy, ...tracing, ...patient });
  await worker.logged('job succeeded');

  const waited = await metric(worker, 'upload_to_verdict_seconds_sum{origin="upload"}');
  expect(Math.abs(waited - (Date.now() - new Date(LONG_AGO).getTime()) / 1000)).toBeLessThan(120);
  const attempts = (outcome) => `job_attempt_seconds_count{kind="scan",outcome="${outcome}"}`;
  expect(await metric(worker, attempts('succeeded'))).toBe(1);
  expect(await metric(worker, attempts('lease_lost'))).toBe(0);
  expect(await metric(worker, 'app_info{name="scan-worker"}')).toBe(1);
  const signatures = 'signatures_built_timestamp_seconds{engine="clamav"}';
  await until(async () => (await metric(worker, signatures)) === 0);

  const down = 'dependency_down{dependency="scanner"}';
  scanner.cut();
  const delayed = await client.upload('meets an outage');
  await until(async () => (await metric(worker, down)) === 1);
  scanner.release();
  expect(await client.verdict(delayed)).toMatchObject({ securityStatus: 'clean' });
  expect(await metric(worker, down)).toBeUndefined();

  await expectCleanStop(worker);
  expect(collector.spans).toContainEqual(
    expect.objectContaining({
      status: { code: 2 },
      attributes: expect.objectContaining({
        'error.type': 'scanner_unavailable',
        'mailroom.job.outcome': 'retry_scheduled',
      }),
    }),
  );
});

test("one trace follows an upload through three processes, and holds none of the tenant's text", async () => {
  await stack.dispatcher.kill();
  const apps = ['api', 'dispatcher', 'scan-worker'].map((app) =>
    stack.launch(app, { ...tracing, WORKER_DIRECT_CLAIMS: 'false' }),
  );
  const [api, , worker] = apps;
  const { port } = await api.logged('listening');
  const headers = { Authorization: `Bearer ${stack.client.key}` };
  const response = await fetch(`http://127.0.0.1:${port}/v1/documents?name=salaries.txt`, {
    method: 'POST',
    body: 'confidential figures',
    headers: { ...headers, traceparent: `00-${CALLER.traceId}-${CALLER.spanId}-00` },
  });
  await fetch(`http://127.0.0.1:${port}/v1/documents?q=salaries`, {
    headers: { ...headers, traceparent: 'salaries' },
  });
  const correlationId = response.headers.get('X-Correlation-Id');
  await until(() => worker.lines.some((line) => line.correlationId === correlationId));
  await Promise.all(apps.map(expectCleanStop));

  const traceId = correlationId.replaceAll('-', '');
  const spanOf = (app) =>
    collector.spans.find((span) => span.traceId === traceId && span.service === `mailroom-${app}`);
  const { spanId: parentSpanId, ...request } = spanOf('api');
  expect(request).toMatchObject({ name: 'POST /v1/documents', links: [CALLER] });
  expect(request.parentSpanId).toBeUndefined();
  expect(spanOf('dispatcher')).toMatchObject({ name: 'send scan', parentSpanId });
  expect(spanOf('scan-worker')).toMatchObject({
    name: 'process scan',
    parentSpanId,
    attributes: { 'mailroom.job.attempt': 1, 'mailroom.job.outcome': 'succeeded' },
  });
  expect(collector.spans.find(({ name }) => name === 'GET /v1/documents').links).toEqual([]);
  for (const secret of ['salaries', 'confidential', stack.client.key]) {
    expect(JSON.stringify(collector.requests)).not.toContain(secret);
  }
});

test('the SDK is in no file that an app loads unless it traces', () => {
  const bundle = (file) => readFileSync(join(stack.folder, 'apps', 'api', file), 'utf8');
  expect(bundle('otlp-tracer.js').includes('BatchSpanProcessor')).toBe(true);
  expect(bundle('main.js').includes('BatchSpanProcessor')).toBe(false);
});
