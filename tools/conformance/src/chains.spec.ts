import { randomUUID } from 'node:crypto';
import {
  acceptOutputRequest,
  deletionRoutines,
  findOutput,
  requestRescan,
} from '@mailroom/documents';
import {
  backfill,
  cancelJob,
  completeJob,
  diagnosisRoutines,
  explain,
  readKindHealth,
  retryJob,
} from '@mailroom/job-truth';
import { parseManifest } from '@mailroom/manifest';
import { reconciliationRoutines } from '@mailroom/reconciliation';
import { inputRoutines, outputRoutines } from '@mailroom/worker';
import { limitRoutines } from '@mailroom/workspaces';
import { AutomationCalls, RULES_WORKER } from './automation-calls';
import { eachDialect } from './each-dialect';
import { EXTRACTOR, OutputCalls, SUMMARY_WORKER } from './output-calls';

const worker = (kind, roles, ...subscribesTo) => ({
  app: `${kind}-worker`,
  roles: roles.map((role) => `mailroom_${role}_worker`),
  kinds: [{ kind, subscribesTo }],
});
const WORKERS = [
  EXTRACTOR,
  RULES_WORKER,
  worker('total', ['output'], 'output.extract'),
  worker('ledger', ['output'], 'output.total'),
  worker('fallback', ['output'], 'output_unavailable.total'),
  worker('model', ['content', 'text'], 'request'),
];

eachDialect((install) => {
  async function installed() {
    const { system, tables, calls } = await install({ workers: WORKERS });
    const api = await system.as('api');
    const outputs = new OutputCalls(system);
    const scanned = async () => {
      const uploaded = await system.upload();
      await calls.scan(uploaded.jobId);
      return uploaded;
    };
    const upload = await scanned();
    const key = { workspaceId: upload.workspaceId, id: upload.documentId };
    const complete = async (kind, result, lease?) =>
      (await system.as(`${kind}-worker`)).call(completeJob, {
        ...(lease ?? (await outputs.lease(kind))),
        body: null,
        skipReason: null,
        skipDetail: null,
        handlerRevision: 1,
        ...result,
      });
    const request = (kind, subject = upload) =>
      api.callOne(acceptOutputRequest, {
        ...subject,
        kind,
        correlationId: randomUUID(),
        backlog: 2,
      });
    const read = (kind) => findOutput(api, key, kind);
    const unavailable = async () =>
      (await tables.rows('event', {}))
        .filter(({ action }) => action.startsWith('output_unavailable.'))
        .map(({ action, reason }) => `${action.split('.')[1]} ${reason}`)
        .sort();
    const explained = async () => {
      const traces = await api.call(diagnosisRoutines.traceDocument, { ...upload, limit: 99 });
      return explain(traces, await readKindHealth(api), 'tenant');
    };
    return {
      system,
      tables,
      calls,
      api,
      outputs,
      scanned,
      upload,
      key,
      complete,
      request,
      read,
      unavailable,
      explained,
    };
  }

  test('a worker opens the output that it subscribes to, and nothing else, through the gate', async () => {
    const { system, calls, api, outputs, key, complete, read } = await installed();
    expect(await read('ledger')).toEqual({ outcome: 'due' });
    await outputs.extract('total 5');
    const total = await system.as('total-worker');
    const reading = await outputs.lease('total');
    expect(await total.call(outputRoutines.openText, { ...reading, from: 0 })).toMatchObject([
      { text: 'total 5' },
    ]);
    await complete('total', { body: '{"total":5}' }, reading);

    const ledger = await system.as('ledger-worker');
    const lease = await outputs.lease('ledger');
    const open = (kind) => ledger.callOne(inputRoutines.openOutput, { ...lease, kind });
    expect(await open(null)).toMatchObject({ form: 'json', body: '{"total":5}' });
    expect(await open('extract')).toMatchObject({ subscribed: false, form: null });
    await expect(ledger.call(outputRoutines.openText, { ...lease, from: 0 })).rejects.toThrow(
      'denied',
    );
    await expect(ledger.call(inputRoutines.describeDocument, lease)).rejects.toThrow('denied');

    const { jobId } = await requestRescan(api, key, { correlationId: randomUUID() });
    await calls.scan(jobId, 'malicious');
    expect(await open(null)).toMatchObject({ gate: 'blocked', form: null, body: null });
  });

  test('a failure is told of every kind downstream, and a retry mends them all', async () => {
    const { system, calls, api, outputs, complete, read, unavailable } = await installed();
    const failing = await outputs.lease('extract');
    await calls.fail(failing, {}, 'extract-worker');
    expect(await unavailable()).toEqual([]);

    await calls.fail(await outputs.lease('extract'), { retryInMs: null }, 'extract-worker');

    expect(await unavailable()).toEqual([
      'extract test_error',
      'ledger input_unavailable',
      'total input_unavailable',
    ]);
    expect(await read('ledger')).toMatchObject({
      outcome: 'unavailable',
      reason: 'input_unavailable',
    });
    const fallback = await system.as('fallback-worker');
    expect(
      await fallback.call(inputRoutines.describeMissingOutput, await outputs.lease('fallback')),
    ).toEqual([{ reason: 'input_unavailable' }]);

    await api.call(retryJob, { ...failing, correlationId: randomUUID() });
    expect(await read('ledger')).toEqual({ outcome: 'due' });
    await outputs.extract('total 5');
    await complete('total', { body: '5' });
    await complete('ledger', { body: '6' });
    expect(await read('ledger')).toEqual({ outcome: 'json', body: '6' });
  });

  test('a skip and a cancel are facts, but not a delete, or a failure that leaves an output served', async () => {
    const { api, tables, outputs, scanned, complete, request, unavailable } = await installed();
    await outputs.extract('text');
    await complete('total', { skipReason: 'no_total' });
    await api.call(cancelJob, await outputs.lease('fallback'));
    const told = ['fallback cancelled', 'ledger input_unavailable', 'total no_total'];
    expect(await unavailable()).toEqual(told);

    await request('extract');
    await api.call(cancelJob, await outputs.lease('extract'));
    await api.call(deletionRoutines.deleteDocument, {
      ...(await scanned()),
      correlationId: randomUUID(),
    });

    expect(await unavailable()).toEqual(told);
    expect(await tables.rows('job', { status: 'queued' })).toMatchObject([{ kind: 'purge' }]);
  });

  test('provisioning names a cycle, and a file that its reader could not fetch', async () => {
    const { system } = await install();
    const core = system.manifests;
    const provision = (...workers) => {
      system.manifests = [...core, ...workers.map(parseManifest)];
      return system.provision();
    };

    await expect(
      provision(
        worker('one', ['output'], 'output.two'),
        worker('two', ['output'], 'output_unavailable.one'),
      ),
    ).rejects.toThrow('for ever: one, two, one');
    await expect(
      provision(SUMMARY_WORKER, worker('one', ['output'], 'output.summary')),
    ).rejects.toThrow('"summary": ["read"]');
  });

  test('a requested job waits for its input with no attempt, and runs once', async () => {
    const { tables, calls, outputs, complete, request, explained } = await installed();
    const racing = await Promise.all([1, 2, 3, 4].map(() => request('model')));
    expect(new Set(racing.map(({ jobId }) => jobId)).size).toBe(1);
    const claim = async (kind) => (await calls.take({ kind })).outcome;
    await request('ledger');
    expect([await claim('model'), await claim('ledger')]).toEqual([null, null]);

    const { chain, jobs } = await explained();
    expect(chain.map(({ kind, depth, late }) => [kind, depth, late])).toEqual([
      ['scan', 0, false],
      ['extract', 1, true],
      ['model', 0, false],
      ['ledger', 0, false],
    ]);
    expect(jobs.at(-1).diagnosis).toMatchObject({
      code: 'awaiting_input',
      summary: expect.stringContaining('extract'),
    });

    await outputs.extract('text');
    expect([await claim('model'), await claim('ledger')]).toEqual(['claimed', null]);
    await complete('total', { body: '5' });
    expect(await claim('ledger')).toBe('claimed');
    expect(await tables.rows('job', { kind: 'ledger' })).toMatchObject([{ attempts: 1 }]);
  });

  test('rules that run each other end, whatever their worker asks for, and explain shows how', async () => {
    const { system, outputs, upload, complete, explained } = await installed();
    const rules = new AutomationCalls(system);
    for (const trigger of ['output.extract', 'output.model']) {
      await rules.addRule(upload.workspaceId, { trigger, steps: [{ type: 'run', kind: 'model' }] });
    }
    await outputs.extract('text');
    await rules.run();
    await complete('model', { body: '1' });

    const plan = await rules.plan();
    expect(await rules.commit({ ...plan, requests: ['model', 'extract'] })).toBe('committed');

    const { chain } = await explained();
    expect(
      chain.filter(({ kind }) => kind !== 'total').map(({ kind, depth }) => [kind, depth]),
    ).toEqual([
      ['scan', 0],
      ['extract', 1],
      ['automation', 2],
      ['model', 3],
      ['automation', 4],
    ]);
  });

  test('a wait ends when its input fails, and the reconciler finds one that cannot end', async () => {
    const { system, tables, calls, api, outputs, request } = await installed();
    const stranded = () =>
      system.owner.call(reconciliationRoutines.findAnomalies, {
        code: 'input_not_coming',
        graceSeconds: 0,
        limit: 9,
      });
    const { jobId } = await request('model');
    expect(await stranded()).toEqual([]);
    await tables.update('job', { status: 'succeeded' }, { kind: 'extract' });
    expect(await stranded()).toMatchObject([{ subjectId: jobId }]);
    await tables.update('job', { status: 'queued' }, { kind: 'extract' });

    await api.call(cancelJob, await outputs.lease('extract'));

    expect(await calls.take({ kind: 'model' })).toMatchObject({ jobId, attempt: 1 });
  });

  test("a request is refused by the gate, the kind and the workspace's backlog limit", async () => {
    const { system, api, scanned, upload, request } = await installed();
    const outcome = async (kind, subject?) => (await request(kind, subject)).outcome;
    const other = await scanned();
    const stranger = { ...upload, workspaceId: await system.createWorkspace() };
    expect([
      await outcome('scan'),
      await outcome('fallback'),
      await outcome('model', stranger),
    ]).toEqual(['unknown_kind', 'not_requestable', 'closed']);

    expect(await outcome('model', await system.upload())).toBe('closed');
    expect([await outcome('model'), await outcome('model', other), await outcome('model')]).toEqual(
      ['requested', 'backlog', 'already_open'],
    );
    expect(await api.callOne(limitRoutines.read, upload)).toMatchObject({ usedBacklog: 2 });
  });

  test('a backfill follows outputs and their absence, and runs a kind on request only if told to', async () => {
    const { system, tables, outputs, scanned, complete, request } = await installed();
    await outputs.extract('text');
    await complete('total', { body: '5' });
    await request('model');
    await complete('model', { body: '1' });
    await scanned();
    await outputs.extract('text');
    await complete('total', { skipReason: 'no_total' });
    const added = [
      worker('audit', ['output'], 'output.total'),
      worker('review', ['output'], 'output_unavailable.ledger'),
    ];
    system.manifests.push(...added.map(parseManifest));
    await system.provision();
    await (
      await system.as('model-worker')
    ).call(outputRoutines.declareRevision, { kind: 'model', handlerRevision: 2 });
    const started = async (kind, options = {}) => {
      const usual = {
        workspaceId: null,
        outdated: false,
        all: false,
        firesRules: false,
        dryRun: false,
      };
      return (
        await backfill(system.owner, {
          ...usual,
          kind,
          correlationId: randomUUID(),
          batchSize: 9,
          ...options,
        })
      ).started;
    };

    expect([await started('audit'), await started('review')]).toEqual([1, 1]);
    await complete('audit', { body: '1' });
    expect(await tables.rows('event', { action: 'output.audit' })).toHaveLength(1);
    await expect(started('model')).rejects.toThrow('only on request');
    expect([
      await started('model', { outdated: true }),
      await started('model', { all: true }),
    ]).toEqual([1, 1]);
  });
});
