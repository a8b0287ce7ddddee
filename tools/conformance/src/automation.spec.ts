import { createHash, randomUUID } from 'node:crypto';
import { readTrail } from '@mailroom/audit';
import {
  automationRoutines,
  findAutomation,
  listRuns,
  ruleOf,
  tryRule,
} from '@mailroom/automation';
import {
  deletionRoutines,
  documentRoutines,
  editDocument,
  findDocument,
} from '@mailroom/documents';
import { diagnosisRoutines, retryJob } from '@mailroom/job-truth';
import { AutomationCalls, RULES_WORKER } from './automation-calls';
import { eachDialect } from './each-dialect';
import { EXTRACTOR, OutputCalls } from './output-calls';
import { tablesOf } from './workspace-tables';

const TEXT = 'document_version.text_extracted';
const NUMBER = { type: 'set_field', field: 'number', pattern: 'No (\\d+)' };
const WORKER = { ...RULES_WORKER, kinds: [...RULES_WORKER.kinds, { kind: 'delivery' }] };

eachDialect((install) => {
  let shared;
  beforeAll(async () => {
    shared = await install({ workers: [WORKER, EXTRACTOR] });
  });

  async function newWorkspace() {
    const { system, calls } = shared;
    const upload = await system.upload('one two three', await system.createWorkspace());
    const { workspaceId, documentId } = upload;
    const tables = tablesOf(system, workspaceId);
    const api = await system.as('api');
    const key = { workspaceId, id: documentId };
    const rules = new AutomationCalls(system, tables);
    const request = { workspaceId, documentId, keyHash: null, correlationId: randomUUID() };
    return {
      system,
      tables,
      calls,
      upload,
      api,
      key,
      rules,
      request,
      outputs: new OutputCalls(system, tables),
      addRule: (rule?) => rules.addRule(workspaceId, rule),
      document: () => findDocument(api, key),
      runs: async (filter = {}) => (await listRuns(api, workspaceId, filter, { limit: 50 })).rows,
      rescan: async () => (await api.callOne(documentRoutines.rescan, request)).jobId,
      addVersion: async () => (await system.uploadVersion(upload)).jobId,
      async addWebhook() {
        const id = randomUUID();
        await system.owner.transaction(async (query) => {
          await query(system.server.setContext('workspace_id', workspaceId));
          await query(`INSERT INTO mailroom.destination
            (id, workspace_id, name, type, url, idempotent, approved, sealed_secret)
            VALUES ('${id}', '${workspaceId}', 'n', 'webhook', 'http://127.0.0.1', '1', '1', 's')`);
        });
        return id;
      },
    };
  }

  test('a plan is not carried out on a document that has since expired', async () => {
    const { tables, calls, upload, rules, addRule } = await newWorkspace();
    await addRule();
    await calls.scan(upload.jobId);
    const plan = await rules.plan();

    await tables.update('document', { own_expires_at: new Date(0) });

    expect(await rules.commit(plan)).toBe('subject_changed');
    expect(await tables.rows('document_tag', { tag: 'seen' })).toEqual([]);
  });

  test("the audit trail names a rule as its edit's actor", async () => {
    const { calls, upload, api, rules, addRule } = await newWorkspace();
    await addRule();
    await calls.scan(upload.jobId);
    await rules.run();

    const edits = {
      ...upload,
      action: 'document.updated',
      since: null,
      until: null,
      oldestFirst: true,
    };
    const { rows } = await readTrail(api, edits, { limit: 9 });

    expect(rows).toMatchObject([{ actor: { type: 'rule' } }]);
  });

  test('a fact makes no job unless its workspace has an enabled rule on it', async () => {
    const { system, tables, calls, upload, rules, addRule } = await newWorkspace();
    await addRule({ enabled: false });
    await addRule({ trigger: 'document_version.blocked' });
    await rules.addRule(await system.createWorkspace());

    await calls.scan(upload.jobId);

    expect(await tables.rows('job', { kind: 'automation' })).toEqual([]);
  });

  test('a rule reads a long text to its end', async () => {
    const { calls, upload, rules, outputs, addRule, document } = await newWorkspace();
    await addRule({ trigger: TEXT, when: { textContains: 'page last words' } });
    await calls.scan(upload.jobId);
    await outputs.extract([...Array(130).fill('page'), 'last words']);

    expect(await rules.run()).toBe('committed');

    expect(JSON.parse((await document()).tags)).toContain('seen');
  });

  test("an event's edits, runs and deliveries commit together, once", async () => {
    const { tables, calls, upload, rules, outputs, addRule, addWebhook, document, runs } =
      await newWorkspace();
    const deliver = { type: 'deliver', destinationId: await addWebhook() };
    const steps = [deliver, NUMBER, { type: 'classify', classification: 'Restricted' }, deliver];
    const automationId = await addRule({ trigger: TEXT, when: { textContains: 'faktúra' }, steps });
    await addRule({ trigger: TEXT, when: { nameMatches: '*.pdf' } });
    await calls.scan(upload.jobId);
    await outputs.extract('FAKTÚRA "😀" No 17');

    const plan = await rules.plan();
    expect([await rules.commit(plan), await rules.commit(plan)]).toEqual([
      'committed',
      'lease_lost',
    ]);

    const after = await document();
    expect(after).toMatchObject({ revision: 2, classification: 'Restricted', tags: '["test"]' });
    const [run, ...others] = await runs({ documentId: upload.documentId });
    expect([run, others]).toMatchObject([
      { automationId, versionNumber: 1, status: 'succeeded' },
      [],
    ]);
    const sent = async (index) =>
      JSON.parse(
        (await tables.row('delivery', { id: JSON.parse(run.steps)[index].deliveryId })).body,
      );
    expect((await sent(0)).data.fields).toEqual({});
    expect(await sent(3)).toEqual({
      type: TEXT,
      timestamp: (await tables.row('job', { id: plan.jobId })).created_at.toISOString(),
      data: {
        workspaceId: upload.workspaceId,
        documentId: upload.documentId,
        externalId: null,
        parentId: null,
        name: 'test file.txt',
        tags: ['test'],
        fields: { number: '17' },
        version: {
          id: after.versionId,
          number: 1,
          origin: 'upload',
          size: 13,
          jobId: upload.jobId,
          sha256: createHash('sha256').update('one two three').digest('hex'),
          contentType: 'text/plain',
          securityStatus: 'clean',
          reason: null,
          signature: null,
          scannedAt: after.scannedAt.toISOString(),
          engine: { name: 'clamav', version: '1', signatureVersion: null },
        },
      },
    });
  });

  test('a commit is refused, and writes nothing, after any change to its subject', async () => {
    const { tables, calls, upload, api, key, rules, addRule, addWebhook, runs } =
      await newWorkspace();
    const id = await addRule();
    await calls.scan(upload.jobId);
    let plan = await rules.plan();

    for (const change of [
      () => editDocument(api, key, { tags: ['edited'] }, () => true),
      () => tables.update('document', { revision: 9 }),
      // These advance no revision.
      () => tables.update('automation', { conditions: '{"hasTag":"edited"}' }, { id }),
      () => addWebhook(),
      () => tables.update('blob', { found_malicious_at: new Date().toISOString() }),
    ]) {
      await change();
      expect(await rules.commit(plan)).toBe('subject_changed');
      plan = await rules.planUnder(plan);
    }

    // The gate has closed, so the rule on `clean` is no longer due.
    expect(await rules.commit(plan)).toBe('committed');
    expect(await runs()).toEqual([]);
    expect(await tables.rows('document_tag')).toMatchObject([{ tag: 'edited' }]);
  });

  test("of two jobs that race on a document, one plans again and neither's edit is lost", async () => {
    const { calls, upload, rules, outputs, addRule, document } = await newWorkspace();
    await addRule();
    await addRule({ trigger: TEXT, steps: [NUMBER] });
    await calls.scan(upload.jobId);
    await outputs.extract('No 17');
    const plans = [await rules.plan({ event_type: TEXT }), await rules.plan()];

    const outcomes = await Promise.all(plans.map((plan) => rules.commit(plan)));
    expect(outcomes.toSorted()).toEqual(['committed', 'subject_changed']);
    await rules.commit(await rules.planUnder(plans[outcomes.indexOf('subject_changed')]));

    const { revision, tags, fields } = await document();
    expect([revision, JSON.parse(tags), fields]).toEqual([3, ['test', 'seen'], '{"number":"17"}']);
  });

  test("an older upload's text does not overwrite a newer one's", async () => {
    const { calls, upload, rules, outputs, addRule, addVersion, document, runs } =
      await newWorkspace();
    await addRule({ trigger: TEXT, steps: [NUMBER] });
    await calls.scan(upload.jobId);
    const slow = await outputs.lease('extract');
    await calls.scan(await addVersion());

    await outputs.extract('No 2');
    await rules.run();
    await outputs.extract('No 1', slow);
    await rules.run();

    expect(await document()).toMatchObject({ revision: 3, fields: '{"number":"2"}' });
    const older = (await runs()).find(({ versionNumber }) => versionNumber === 1);
    expect(JSON.parse(older.steps)).toMatchObject([{ outcome: 'skipped', reason: 'superseded' }]);
  });

  test('a rule runs once for an event, however many jobs the event gets', async () => {
    const { tables, calls, upload, api, rules, addRule, runs } = await newWorkspace();
    await addRule();
    await calls.scan(upload.jobId);
    const failed = await rules.plan();
    await calls.fail(failed, { retryInMs: null }, RULES_WORKER.app);
    const { jobId } = await api.callOne(retryJob, { ...failed, correlationId: randomUUID() });
    const plan = await rules.plan();
    expect([await rules.commit(failed), await rules.commit(plan)]).toEqual([
      'lease_lost',
      'committed',
    ]);

    await tables.update('job', { status: 'queued' }, { id: jobId });
    const again = await rules.plan();

    expect(again.runs).toEqual([]);
    const runsAgain = [{ ...plan.runs[0], id: randomUUID() }];
    await expect(rules.commit({ ...again, runs: runsAgain })).rejects.toThrow('one_run_per_event');
    expect(await runs()).toMatchObject([{ jobId }]);
  });

  test('a rule that runs out of time does nothing, raises an alert, and alone runs again', async () => {
    const { tables, calls, upload, api, rules, outputs, addRule, addWebhook, document, runs } =
      await newWorkspace();
    const deliver = { type: 'deliver', destinationId: await addWebhook() };
    const tag = (tag) => ({ type: 'add_tag', tag });
    const endless = { ...NUMBER, pattern: '([ab]*a[ab]{350}\\d)' };
    const ids = [];
    for (const rule of [
      { steps: [tag('slow'), deliver, endless] },
      { when: { hasTag: 'quick' }, steps: [tag('too early')] },
      { steps: [{ ...NUMBER, field: 'quick' }, tag('quick'), deliver] },
      { when: { hasTag: 'slow' }, steps: [tag('after slow')] },
    ]) {
      ids.push(await addRule({ trigger: TEXT, ...rule }));
      await tables.update(
        'automation',
        { created_at: `200${ids.length}-01-01` },
        { id: ids.at(-1) },
      );
    }
    const [slow, , quick] = ids;
    await calls.scan(upload.jobId);
    await outputs.extract(`No 17 ${'ab'.repeat(500_000)}`);
    rules.limits = { ruleMs: 300, jobMs: Infinity, jobElapsedMs: Infinity };

    const plan = await rules.plan();
    await rules.commit(plan);

    const { tags, fields } = await document();
    expect([JSON.parse(tags), fields]).toEqual([['test', 'quick'], '{"quick":"17"}']);
    expect(await runs({ status: 'failed' })).toMatchObject([{ automationId: slow }]);
    expect(await tables.rows('delivery')).toHaveLength(1);
    expect(await tables.rows('outbox', { purpose: 'needs_attention' })).toHaveLength(1);
    const traces = await api.call(diagnosisRoutines.traceDocument, { ...upload, limit: 9 });
    expect(traces.find(({ id }) => id === plan.jobId)).toMatchObject({
      status: 'needs_attention',
      lastErrorCategory: 'rule_unfinished',
      remainder: slow,
    });

    const steps = JSON.stringify([tag('slow'), deliver, NUMBER]);
    await tables.update('automation', { steps }, { id: slow });
    const { jobId } = await api.callOne(retryJob, { ...plan, correlationId: randomUUID() });
    await rules.run();

    expect(JSON.parse((await document()).tags)).toEqual(['test', 'quick', 'slow', 'after slow']);
    expect(await runs({ automationId: slow })).toMatchObject([{ jobId, status: 'succeeded' }]);
    expect(await runs({ automationId: quick })).toMatchObject([{ jobId: plan.jobId }]);
    expect(await tables.rows('delivery')).toHaveLength(2);
    expect((await tables.row('job', { id: jobId })).status).toBe('succeeded');
  });

  test('a job that has had its share of time leaves the later rules to a new one', async () => {
    const { tables, calls, upload, rules, addRule, document } = await newWorkspace();
    for (const [index, [hasTag, tag]] of [
      ['first', 'too early'],
      ['test', 'first'],
      ['first', 'second'],
    ].entries()) {
      const id = await addRule({ when: { hasTag }, steps: [{ type: 'add_tag', tag }] });
      await tables.update('automation', { created_at: `200${index}-01-01` }, { id });
    }
    await calls.scan(upload.jobId);
    rules.limits = { ruleMs: Infinity, jobMs: 0, jobElapsedMs: Infinity };

    for (const _ of [1, 2, 3]) await rules.run();

    expect(JSON.parse((await document()).tags)).toEqual(['test', 'first', 'second']);
    const jobs = await tables.rows('job', { kind: 'automation' });
    expect(jobs.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'succeeded']);
  });

  test('a rescan runs a rule only if it asks, or the bytes were never clean', async () => {
    const { calls, upload, rules, addRule, rescan, runs } = await newWorkspace();
    const plain = await addRule();
    const always = await addRule({ includeRescans: true });
    const versions = async (automationId) =>
      (await runs({ automationId })).map(({ versionNumber }) => versionNumber).sort();
    await calls.scan(upload.jobId, 'unscannable');

    for (const _ of [2, 3]) {
      await calls.scan(await rescan());
      await rules.run();
    }

    expect([await versions(plain), await versions(always)]).toEqual([[2], [2, 3]]);
  });

  test('a rule that asks fires on the text of each rescan, which is read once', async () => {
    const { tables, calls, upload, rules, outputs, addRule, rescan, runs } = await newWorkspace();
    const plain = await addRule({ trigger: TEXT });
    const always = await addRule({ trigger: TEXT, includeRescans: true });
    const versions = async (automationId) =>
      (await runs({ automationId })).map(({ versionNumber }) => versionNumber).sort();

    // The second version ends first, the third before the text is in, and the fourth after.
    await calls.scan(await rescan());
    await calls.scan(upload.jobId);
    await calls.scan(await rescan());
    await outputs.extract('No 17');
    await calls.scan(await rescan());
    for (const { id } of await tables.rows('job', { kind: 'automation' })) await rules.run({ id });

    expect([await versions(plain), await versions(always)]).toEqual([[1], [1, 2, 3, 4]]);
    expect(await tables.rows('job', { kind: 'extract' })).toHaveLength(1);
  });

  test('the subject need the lease of an automation job, and a blocked version has no text', async () => {
    const { system, tables, calls, upload, rules, outputs, addRule, addWebhook, rescan } =
      await newWorkspace();
    const steps = [NUMBER, { type: 'deliver', destinationId: await addWebhook() }];
    await addRule({ trigger: 'document_version.blocked', steps });
    await calls.scan(upload.jobId);
    await outputs.extract('No 17');
    await calls.scan(await rescan(), 'malicious');
    const worker = await system.as(RULES_WORKER.app);
    const plan = await rules.plan();
    const begin = (lease) => worker.call(automationRoutines.begin, lease);

    expect(JSON.parse((await begin(plan))[0].subject)).toMatchObject({
      gate: 'blocked',
      text: null,
    });
    expect(await begin({ ...plan, token: randomUUID() })).toEqual([]);
    await rules.commit(plan);

    const { id: jobId } = await tables.row('job', { kind: 'delivery' });
    const { leaseToken: token } = await calls.claim(jobId, { kind: 'delivery' }, RULES_WORKER.app);
    expect(await begin({ ...plan, jobId, token })).toEqual([]);
    expect(await rules.commit({ ...plan, jobId, token })).toBe('lease_lost');
  });

  test('a job that fires no rules leads to no run', async () => {
    const { tables, calls, upload, rules, outputs, addRule, runs } = await newWorkspace();
    await addRule();
    await addRule({ trigger: TEXT });
    await calls.scan(upload.jobId);
    await tables.update('job', { is_live: false });

    await outputs.extract('No 17');

    expect(await rules.run()).toBe('committed');
    expect(await runs()).toEqual([]);
  });

  test('a run outlives its job and its rule, but not its document', async () => {
    const { system, tables, calls, upload, api, rules, request, addRule, runs } =
      await newWorkspace();
    const automationId = await addRule();
    await calls.scan(upload.jobId);
    await rules.run();

    await api.call(automationRoutines.delete, { ...request, automationId });
    await system.owner.transaction(async (query) => {
      await query(system.server.setContext('background', 'on'));
      for (const table of ['outbox', 'job'])
        await query(`DELETE FROM mailroom.${table} WHERE kind = 'automation'`);
    });
    expect(await runs()).toMatchObject([{ automationId, automationName: 'Rule' }]);

    const { jobId } = await api.callOne(deletionRoutines.deleteDocument, request);
    expect(await runs()).toEqual([]);
    const purger = await system.as('purge-worker');
    await purger.call(deletionRoutines.finishPurge, await calls.lease(jobId, 'purge'));
    expect(await tables.rows('automation_run')).toEqual([]);
  });

  test('a rule is saved within its limit, revision and workspace, and tried without effect', async () => {
    const { system, calls, upload, api, key, outputs, addRule, addWebhook, document } =
      await newWorkspace();
    const id = await addRule({ trigger: TEXT, steps: [NUMBER] });
    const stored = await findAutomation(api, key.workspaceId, id);
    const save = async (values) => {
      const given = {
        ...stored,
        automationId: id,
        readsText: true,
        destinationIds: [],
        maxRules: 2,
      };
      return (await api.callOne(automationRoutines.save, { ...given, ...values })).outcome;
    };
    const workspaceId = await system.createWorkspace();

    expect(await save({ workspaceId })).toBe('stale');
    expect(await save({ workspaceId, destinationIds: [await addWebhook()] })).toBe(
      'unknown_destination',
    );
    expect([await save({}), await save({})]).toEqual(['saved', 'stale']);
    const racing = [1, 2, 3].map(() => save({ automationId: randomUUID(), revision: null }));
    expect((await Promise.all(racing)).sort()).toEqual(['saved', 'too_many', 'too_many']);

    const trial = (on = key) => tryRule(api, on, ruleOf(stored), new AbortController().signal);
    await calls.scan(upload.jobId);
    expect(await trial()).toMatchObject({ matches: false, unmet: ['trigger'] });
    await outputs.extract('No 17');
    expect((await trial()).document.fields).toEqual({ number: '17' });
    expect(await trial({ ...key, workspaceId })).toBeUndefined();
    expect((await document()).revision).toBe(1);
  });
});
