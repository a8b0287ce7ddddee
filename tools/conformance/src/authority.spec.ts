import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { REQUIRED_SCHEMA_VERSION, readScripts } from '@mailroom/database';
import {
  changeRetentionPolicy,
  changeUploadPolicy,
  documentRoutines,
  findDocument,
  resumableRoutines,
  uploadRoutines,
} from '@mailroom/documents';
import { completeJob, failJob } from '@mailroom/job-truth';
import { claimOutbox } from '@mailroom/outbox';
import { beginScan, recordVerdict } from '@mailroom/scanning';
import { DELIVERY_WORKER, MIGRATIONS, REPORT_WORKER, WORD_COUNT_WORKER } from '@mailroom/testing';
import {
  KeyAuthenticator,
  createKey,
  keyedRequestRoutines,
  listWorkspaces,
  revokeKey,
  limitRoutines,
} from '@mailroom/workspaces';
import { AutomationCalls, RULES_WORKER } from './automation-calls';
import { DeliveryCalls } from './delivery-calls';
import { eachDialect } from './each-dialect';
import { OUTPUT_WORKERS, OutputCalls, SPLITTER } from './output-calls';
import { PurgeCalls } from './purge-calls';
import { ReportCalls } from './report-calls';
import { FAILURE, VERDICT } from './routine-calls';
import { ROUTINES, placeholderArguments } from './routine-catalog';

const DENIED = /permission.* denied/i;
const EVERY_APP = ['describe_schema', 'record_heartbeat'];
const EVERY_WORKER = [
  ...EVERY_APP,
  'list_job_kinds',
  'claim_job',
  'poll_jobs',
  'take_jobs',
  'renew_lease',
  'begin_effect',
  'fail_job',
  'defer_job',
];
const YIELDING = ['measure_room_for_children', 'reserve_blob', 'complete_with_documents'];
const DESCRIBING = ['describe_verdict', 'describe_missing_output'];
const OUTPUT_WORKER = [...EVERY_WORKER, 'declare_revision', 'complete_job'];
const LEDGER_WORKER = {
  app: 'ledger-worker',
  roles: ['mailroom_output_worker', 'mailroom_document_reader'],
  kinds: [{ kind: 'ledger', subscribesTo: ['output.word-count'] }],
};
const WORKERS = [
  LEDGER_WORKER,
  WORD_COUNT_WORKER,
  ...OUTPUT_WORKERS,
  RULES_WORKER,
  DELIVERY_WORKER,
  REPORT_WORKER,
];

// Written out by hand, so that a wrong GRANT cannot make its own test pass.
const MAY_CALL = {
  api: [
    ...EVERY_APP,
    'authenticate_keys',
    'create_key',
    'list_keys',
    'revoke_key',
    'create_workspace',
    'find_workspace',
    'list_workspaces',
    'update_workspace',
    'set_limits',
    'read_limits',
    'allow_uploads',
    'delete_workspace',
    'count_workspace_remains',
    'set_platform_webhook',
    'read_platform_webhook',
    'remove_platform_webhook',
    'find_platform_deliveries',
    'reserve_uploads',
    'renew_upload',
    'release_uploads',
    'create_resumable_upload',
    'read_resumable_upload',
    'begin_resumable_write',
    'announce_resumable_block',
    'record_resumable_write',
    'accept_resumable_upload',
    'terminate_resumable_upload',
    'accept_upload',
    'find_earlier_request',
    'begin_keyed_request',
    'record_keyed_request',
    'check_link',
    'accept_linked_upload',
    'rescan_document',
    'read_upload_policy',
    'change_upload_policy',
    'read_retention_policy',
    'change_retention_policy',
    'update_document',
    'read_documents',
    'find_gone_documents',
    'read_output',
    'accept_output_request',
    'read_text',
    'match_documents',
    'propose_documents',
    'read_excerpts',
    'delete_document',
    'cancel_job',
    'retry_job',
    'trace_document',
    'trace_open_jobs',
    'count_open_jobs',
    'read_activity',
    'read_timeline',
    'read_kind_health',
    'read_rescan_progress',
    'create_destination',
    'update_destination',
    'delete_destination',
    'withdraw_deliveries',
    'find_inbound_destinations',
    'resolve_delivery',
    'accept_receipt',
    'request_delivery_check',
    'set_background_check',
    'save_automation',
    'delete_automation',
    'read_trial_subject',
    'list_output_kinds',
    'find_platform_automations',
    'find_platform_runs',
    'read_report_context',
    'decline_report',
    'accept_report',
    'revoke_report',
    'save_report_policy',
    'record_download',
    'record_link',
    'advance_trail',
    'read_trail',
  ],
  dispatcher: [
    ...EVERY_APP,
    'list_job_kinds',
    'claim_outbox',
    'renew_outbox_claim',
    'finalize_outbox',
    'find_expired_documents',
    'expire_document',
    'schedule_sweeps',
    'advance_all_trails',
    'schedule_rescans',
  ],
  'purge-worker': [
    ...EVERY_WORKER,
    'begin_purge',
    'erase_some_text',
    'finish_purge',
    'begin_sweep',
    'finish_sweep',
    'begin_workspace_purge',
    'finish_workspace_purge',
  ],
  reconciler: [
    ...EVERY_APP,
    'list_job_kinds',
    'find_anomalies',
    'measure_kinds',
    'measure_rescans',
    'list_stored_blobs',
    'classify_blobs',
    // With every optional capability.
    'redispatch_jobs',
    'prune_jobs',
    'prune_events',
    'confirm_orphan',
  ],
  'scan-worker': [
    ...EVERY_WORKER,
    'begin_scan',
    'record_verdict',
    'report_signatures',
    'begin_rescan',
    'record_rescan',
  ],
  'automation-worker': [
    ...EVERY_WORKER,
    'begin_automation',
    'read_automation_text',
    'commit_automation',
  ],
  'delivery-worker': [
    ...EVERY_WORKER,
    'open_delivery',
    'begin_delivery',
    'note_delivery_answer',
    'finish_delivery',
    'schedule_delivery_check',
    'open_delivery_check',
    'record_observation',
  ],
  'report-worker': [
    ...EVERY_WORKER,
    'open_report',
    'rebuild_report_context',
    'record_reevaluation',
    'claim_report',
    'read_report_data',
    'begin_publication',
    'complete_report',
    'refuse_report',
    'open_report_check',
    'reconcile_report',
  ],
  'word-count-worker': [
    ...OUTPUT_WORKER,
    'open_clean_content',
    'complete_with_file',
    ...YIELDING,
    ...DESCRIBING,
  ],
  'ledger-worker': [
    ...OUTPUT_WORKER,
    'open_output',
    // Only for a subscriber of the text's kind, which chains.spec.ts tests.
    'open_text',
    'describe_job_document',
    'complete_with_file',
    ...YIELDING,
    ...DESCRIBING,
  ],
  'extract-worker': [...OUTPUT_WORKER, 'open_clean_content', 'draft_text', 'complete_with_text'],
  'summary-worker': [
    ...OUTPUT_WORKER,
    'open_text',
    'complete_with_file',
    ...YIELDING,
    ...DESCRIBING,
  ],
};
const VIEWS = [
  'automation_run_summary',
  'automation_summary',
  'current_report_policy',
  'delivery_summary',
  'destination_summary',
  'document_summary',
  'gated_version',
  'grant_event_summary',
  'job_summary',
  'malicious_version',
  'report_decision_summary',
  'report_summary',
  'tagged_document',
];
const SHARED_TABLES = [
  'audit_retention',
  'check_schedule',
  'dispatch_turn',
  'heartbeat',
  'job_kind',
  'schema_script',
  'protected_orphan',
  'signature_set',
  'subscription',
  'workspace_tombstone',
];

/** Runs a statement with whatever session values the login cares to claim. */
function claiming(system, database, context, sql) {
  return database.transaction(async (query) => {
    for (const [name, value] of Object.entries(context))
      await query(system.server.setContext(name, value));
    return query(sql);
  });
}

// A routine that objects to its placeholder arguments has been let in.
const OBJECTED = /A grant needs a decision|foreign key constraint/i;

const succeeds = (promise) =>
  promise.then(
    () => true,
    (error) =>
      !DENIED.test(error.message) && (OBJECTED.test(error.message) || Promise.reject(error)),
  );

eachDialect((install) => {
  describe('each process can do only its own job', () => {
    let system;
    beforeAll(async () => {
      const grant = ['repair', 'retention', 'orphan-deletion'];
      ({ system } = await install({ workers: WORKERS, grant }));
    });

    test.each(Object.keys(MAY_CALL))('%s can call exactly its own routines', async (app) => {
      const database = await system.as(app);
      const workspaceId = await system.createWorkspace();
      const kind = system.manifest(app).kinds[0]?.kind ?? 'scan';
      const own = { workspaceId, kind, builtFor: REQUIRED_SCHEMA_VERSION };

      const callable = [];
      for (const routine of ROUTINES) {
        const call = database.call(routine, { ...placeholderArguments(routine), ...own });
        if (await succeeds(call)) callable.push(routine.name);
      }

      expect(callable.sort()).toEqual(MAY_CALL[app].toSorted());
    });

    test('the migrations grant no routine or view that these tests leave out', async () => {
      const scripts = await readScripts(join(MIGRATIONS, system.owner.dialect.name));

      const granted = scripts.filter(({ grantees }) => grantees.length > 0).map(({ name }) => name);

      expect(new Set(granted)).toEqual(new Set([...Object.values(MAY_CALL).flat(), ...VIEWS]));
    });

    test('no app can read or write a table, and only the API reads views', async () => {
      const tables = await system.tables.names();
      const statements = [
        ...tables.flatMap((table) => [
          `SELECT * FROM mailroom.${table}`,
          `DELETE FROM mailroom.${table}`,
        ]),
        ...VIEWS.map((view) => `SELECT * FROM mailroom.${view}`),
        `UPDATE mailroom.document_version SET security_status = 'clean'`,
        `UPDATE mailroom.job_summary SET attempts = 0`,
        'CREATE TABLE mailroom.own_table (id integer)',
      ];

      for (const app of Object.keys(MAY_CALL)) {
        const database = await system.as(app);
        const allowed = [];
        for (const sql of statements) if (await succeeds(database.query(sql))) allowed.push(sql);
        expect(allowed).toEqual(
          app === 'api' ? VIEWS.map((view) => `SELECT * FROM mailroom.${view}`) : [],
        );
      }
    });

    test("the API cannot record a verdict, even with a worker's token and a forged flag", async () => {
      const { system, tables, calls } = await install();
      const { workspaceId, jobId } = await system.upload();
      const lease = await calls.lease(jobId);
      await (await system.as('scan-worker')).call(beginScan, lease);
      const api = await system.as('api');
      const verdict = { ...lease, ...VERDICT };

      const forged = api.transaction(async (query) => {
        await query(system.server.setContext('workspace_id', workspaceId));
        await query(system.server.setContext('background', 'on'));
        const values = Object.keys(recordVerdict.parameters).map((name) => verdict[name]);
        return query(api.dialect.callStatement(recordVerdict), values);
      });

      await expect(forged).rejects.toThrow(DENIED);
      expect((await tables.row('document_version', { job_id: jobId })).security_status).toBe(
        'scanning',
      );
    });

    test("a worker cannot claim another's kind, or use its token", async () => {
      const { system, calls } = await install({ workers: [WORD_COUNT_WORKER] });
      const { jobId } = await system.upload();
      await expect(calls.claim(jobId, {}, 'word-count-worker')).rejects.toThrow(
        'may not run scan jobs',
      );
      await expect(calls.claim(jobId, { kind: 'unknown' }, 'scan-worker')).rejects.toThrow(DENIED);

      const other = await system.as('word-count-worker');
      const stolen = await calls.lease(jobId);
      const output = { body: '1', skipReason: null, skipDetail: null, handlerRevision: 1 };
      await expect(other.call(completeJob, { ...stolen, ...output })).rejects.toThrow(DENIED);
      await expect(other.call(failJob, { ...stolen, ...FAILURE })).rejects.toThrow(DENIED);
    });
  });

  describe("no workspace reaches another's rows", () => {
    async function twoTenants() {
      const installed = await install({ workers: [...WORKERS, SPLITTER] });
      const { system, tables, calls } = installed;
      const uploads = [];
      for (const workspaceId of [await system.createWorkspace(), await system.createWorkspace()]) {
        const upload = await system.upload('bytes', workspaceId);
        await createKey(system.owner, { workspaceId, role: 'admin' });
        await new AutomationCalls(system).addRule(workspaceId);
        await calls.scan(upload.jobId);
        await new AutomationCalls(system).run();
        const { id } = await tables.row('job', { kind: 'word-count', workspace_id: workspaceId });
        const output = { body: '1', skipReason: null, skipDetail: null, handlerRevision: 1 };
        await (
          await system.as('word-count-worker')
        ).call(completeJob, { ...(await calls.lease(id, 'word-count')), ...output });
        await new OutputCalls(system).extract('words');
        await new OutputCalls(system).summarize();
        await new OutputCalls(system).split();
        const ofChild = await tables.row('job', { kind: 'scan', status: 'queued' });
        await calls.scan(ofChild.id, 'malicious');
        await new DeliveryCalls(system).fillTables(upload);
        await new ReportCalls(system).fillTables(upload);
        await changeUploadPolicy(system.owner, workspaceId, { allowedTypes: ['text/*'] });
        await changeRetentionPolicy(system.owner, workspaceId, { days: 365 });
        const keyed = { workspaceId, keyHash: workspaceId, sealedResult: 'sealed' };
        await system.owner.call(keyedRequestRoutines.record, keyed);
        await system.owner.call(limitRoutines.set, { workspaceId, changes: {} });
        const defaults = { uploadsPerMinute: 1, storedBytes: 1, backlog: 1 };
        await system.owner.call(limitRoutines.allowUploads, {
          workspaceId,
          unused: 0,
          ...defaults,
        });
        const reserve = { workspaceId, count: 3, leaseSeconds: 600 };
        const [{ blobId }, resumable] = await system.owner.call(uploadRoutines.reserve, reserve);
        await system.owner.call(resumableRoutines.create, {
          workspaceId,
          id: resumable.blobId,
          linkDocumentId: null,
          size: 1,
          isDeferred: false,
          metadata: null,
          keyHash: null,
          keepSeconds: 600,
          mostOpen: 1,
          storedBytes: 1e9,
        });
        await system.owner.call(uploadRoutines.release, {
          workspaceId,
          blobIds: [blobId],
          written: true,
        });
        uploads.push(upload);
      }
      await calls.dispatch();
      return { ...installed, ours: uploads[0], theirs: uploads[1] };
    }

    let shared;
    beforeAll(async () => {
      shared = await twoTenants();
    });

    test('through a view, with or without a forged flag', async () => {
      const { system, ours } = shared;
      const api = await system.as('api');

      for (const view of VIEWS) {
        const sql = `SELECT DISTINCT workspace_id FROM mailroom.${view}`;
        const asOurs = { workspace_id: ours.workspaceId, background: 'on' };
        expect(await claiming(system, api, asOurs, sql)).toEqual([
          { workspace_id: ours.workspaceId },
        ]);
        expect(await claiming(system, api, { workspace_id: '', background: 'on' }, sql)).toEqual(
          [],
        );
      }
    });

    test('through any tenant table, even as its owner', async () => {
      const { system, tables, ours } = shared;
      const asOurs = { workspace_id: ours.workspaceId, background: 'off' };

      for (const table of (await system.tables.names()).filter(
        (name) => !SHARED_TABLES.includes(name),
      )) {
        const column = table === 'workspace' ? 'id' : 'workspace_id';
        const seen = await claiming(
          system,
          system.owner,
          asOurs,
          `SELECT DISTINCT ${column} AS id FROM mailroom.${table}`,
        );
        const all = new Set((await tables.rows(table)).map((row) => row[column]));
        expect({ table, seen, all: all.size }).toEqual({
          table,
          seen: [{ id: ours.workspaceId }],
          all: 2,
        });
      }
    });

    test('through a routine', async () => {
      const { system, tables, calls, ours, theirs } = shared;
      const api = await system.as('api');
      const crossing = {
        workspaceId: ours.workspaceId,
        documentId: theirs.documentId,
        keyHash: null,
      };
      const call = (routine) =>
        api.callOne(routine, {
          ...placeholderArguments(routine),
          classification: 'Public',
          ...crossing,
        });
      const before = await tables.row('document', { id: theirs.documentId });
      const { key_hash: keyHash } = await tables.row('idempotency_key', {
        workspace_id: theirs.workspaceId,
      });

      expect(
        await findDocument(api, { workspaceId: ours.workspaceId, id: theirs.documentId }),
      ).toBeUndefined();
      expect((await call(documentRoutines.acceptUpload)).outcome).toBe('not_found');
      expect((await call(documentRoutines.rescan)).outcome).toBe('not_found');
      expect((await call(documentRoutines.update)).outcome).toBe('not_found');
      expect(await api.call(documentRoutines.findEarlierRequest, { ...crossing, keyHash })).toEqual(
        [],
      );
      expect(await tables.row('document', { id: theirs.documentId })).toEqual(before);

      const lease = await calls.lease((await system.upload('bytes', theirs.workspaceId)).jobId);
      const worker = await system.as('scan-worker');
      expect(await worker.call(beginScan, { ...lease, workspaceId: ours.workspaceId })).toEqual([]);
    });

    test('through a reference', async () => {
      const { tables, ours, theirs } = shared;
      const { document_id, version_id } = await tables.row('job', { id: theirs.jobId });

      const crossing = tables.update('job', { document_id, version_id }, { id: ours.jobId });

      await expect(crossing).rejects.toThrow(/foreign key/i);
    });

    // The test of every tenant table above sees to it that each has rows here.
    test('through a purge, which leaves no row of its own workspace in any table', async () => {
      const { system, tables, ours, theirs } = await twoTenants();
      await tables.update('automation', { enabled: false, deleted_at: new Date(0).toISOString() });
      await tables.update('upload', { lease_until: new Date(0).toISOString() });
      const before = await tables.mentioning(theirs.workspaceId);
      const purge = new PurgeCalls(system, ours.workspaceId);

      await purge.delete();
      await purge.finish();

      expect(Object.keys(await tables.mentioning(ours.workspaceId))).toEqual([
        'workspace_tombstone',
      ]);
      expect(await tables.mentioning(theirs.workspaceId)).toEqual(before);
    });

    test('through a cross-workspace routine, for a login without the marker role', async () => {
      const unmarked = { app: 'unmarked', roles: ['mailroom_dispatcher'] };
      const { system, calls } = await install({ workers: [unmarked] });
      await system.upload();
      const values = { token: randomUUID(), limit: 10, claimSeconds: 60, graceSeconds: 60 };

      await expect((await system.as('unmarked')).call(claimOutbox, values)).rejects.toThrow(DENIED);
      expect(await calls.claimRows()).toHaveLength(1);
    });
  });

  test('a key is stored only as a hash, and holds until it is revoked', async () => {
    const { system, tables } = await install();
    const api = await system.as('api');
    const workspaceId = await system.createWorkspace();
    const { id, key } = await createKey(system.owner, { workspaceId, role: 'member' });
    const platform = await createKey(system.owner, { role: 'platform' });
    const keys = new KeyAuthenticator(api);

    expect(await listWorkspaces(system.owner)).toMatchObject([{ id: workspaceId }]);
    expect(JSON.stringify(await tables.rows('api_key'))).not.toContain(key.slice(3));
    expect(await keys.authenticate(key)).toEqual({
      outcome: 'accepted',
      keyId: id,
      scope: { role: 'member', workspaceId },
    });
    const together = ['x', `${key}x`, platform.key, 'y'].map((each) => keys.authenticate(each));
    expect((await Promise.all(together)).map(({ scope, outcome }) => scope ?? outcome)).toEqual([
      'unknown',
      'unknown',
      { role: 'platform' },
      'unknown',
    ]);
    await expect(
      createKey(system.owner, { workspaceId: randomUUID(), role: 'admin' }),
    ).rejects.toThrow('No workspace');

    expect([
      await revokeKey(system.owner, id),
      await revokeKey(system.owner, randomUUID()),
    ]).toEqual([true, false]);
    expect(await keys.authenticate(key)).toEqual({ outcome: 'revoked' });
  });
});
