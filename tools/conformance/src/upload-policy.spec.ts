import { randomUUID } from 'node:crypto';
import {
  changeUploadPolicy,
  findDocument,
  passGate,
  readUploadPolicy,
  requestRescan,
} from '@mailroom/documents';
import { beginScan, recordVerdict } from '@mailroom/scanning';
import { eachDialect } from './each-dialect';
import { VERDICT } from './routine-calls';

const PDF = { contentType: 'application/pdf', activeContent: false };
const PROGRAM = { contentType: 'application/x-msdownload', activeContent: true };
const UNREAD = { status: 'unscannable', reason: 'needs_antivirus' };
const MALWARE = { status: 'malicious', reason: 'malware_found', signature: 'Test' };
const ALARM_WORKER = {
  app: 'alarm-worker',
  roles: ['mailroom_content_worker'],
  kinds: [{ kind: 'alarm', subscribesTo: ['document_version.blocked'] }],
};

eachDialect((install) => {
  async function rig(options?) {
    const { system, tables, calls } = await install(options);
    const api = await system.as('api');
    const scanner = await system.as('scan-worker');
    const upload = await system.upload();
    const { workspaceId } = upload;
    const key = { workspaceId, id: upload.documentId };

    const begin = async ({ jobId }) => {
      const lease = await calls.lease(jobId);
      const told = await scanner.callOne(beginScan, lease);
      const end = async (found) => {
        const row = await scanner.callOne(recordVerdict, { ...lease, ...VERDICT, ...found });
        return [row.securityStatus, row.reason].filter(Boolean).join(' ');
      };
      return { told, end };
    };
    return {
      system,
      tables,
      api,
      upload,
      key,
      begin,
      scan: async (job, found) => (await begin(job)).end(found),
      setPolicy: (changes) => changeUploadPolicy(api, workspaceId, changes),
      gate: (number?) => passGate(api, key, number),
      rescan: () =>
        requestRescan(api, key, { idempotencyKey: undefined, correlationId: randomUUID() }),
    };
  }

  describe('the upload policy', () => {
    test('judges the final type, then active content, and never hides malware', async () => {
      const { system, upload, scan, setPolicy } = await rig();
      await setPolicy({ allowedTypes: ['Application/PDF', 'image/*'], allowActiveContent: false });
      const cases = [
        [PDF, 'clean'],
        [{ ...PDF, contentType: 'image/tiff' }, 'clean'],
        [{ ...PDF, contentType: 'application/PDF; version=1.7' }, 'clean'],
        [{ ...PDF, contentType: 'application/pdf-like' }, 'rejected type_not_allowed'],
        [{ ...PDF, contentType: 'imagery/png' }, 'rejected type_not_allowed'],
        [{ ...PDF, contentType: null }, 'rejected type_not_allowed'],
        [{ ...PDF, activeContent: true }, 'rejected active_content'],
        [{ ...PDF, activeContent: null }, 'rejected active_content'],
        [{ ...PROGRAM, ...UNREAD }, 'rejected type_not_allowed'],
        [{ ...PDF, ...UNREAD, activeContent: true }, 'rejected active_content'],
        [{ ...PDF, ...UNREAD, activeContent: null }, 'unscannable needs_antivirus'],
        [{ ...PROGRAM, ...MALWARE }, 'malicious malware_found'],
      ];

      const endings = [];
      for (const [found] of cases) {
        endings.push([found, await scan(await system.upload('note', upload.workspaceId), found)]);
      }

      expect(endings).toEqual(cases);
    });

    test('closes the gate on a rejected file, and publishes that it is blocked', async () => {
      const { tables, upload, scan, setPolicy, gate } = await rig({ workers: [ALARM_WORKER] });
      await setPolicy({ allowedTypes: ['application/pdf'] });

      await scan(upload, PROGRAM);

      expect(await gate()).toEqual({ outcome: 'blocked', reason: 'type_not_allowed' });
      expect(await tables.rows('job', { kind: 'alarm' })).toHaveLength(1);
    });

    test('holds for the scans that begin after it is set', async () => {
      const { upload, begin, setPolicy, rescan } = await rig();
      const before = await begin(upload);
      await setPolicy({ allowActiveContent: false });
      const during = await begin(await rescan());
      await setPolicy({ allowActiveContent: true });

      expect(before.told).toMatchObject({ allowActiveContent: true, fileName: 'test file.txt' });
      expect(await before.end({ activeContent: null })).toBe('clean');
      expect(during.told).toMatchObject({ allowActiveContent: false, fileName: 'test file.txt' });
      expect(await during.end(PROGRAM)).toBe('rejected active_content');
    });

    test('keeps both of two changes that race, and adds no revision for a repeat', async () => {
      const { api, tables, upload, setPolicy } = await rig();
      const changes = [{ allowedTypes: ['image/*'] }, { allowActiveContent: false }];

      await Promise.all([...changes, ...changes].map(setPolicy));

      expect(await readUploadPolicy(api, upload.workspaceId)).toEqual(
        Object.assign({}, ...changes),
      );
      expect(await tables.rows('upload_policy')).toHaveLength(2);
    });
  });

  describe('a rescan of clean bytes', () => {
    test('under a stricter policy closes every version on them, until a looser one', async () => {
      const { api, key, upload, scan, setPolicy, gate, rescan } = await rig();
      await scan(upload, PDF);
      await setPolicy({ allowedTypes: ['image/*'] });
      expect(await gate()).toMatchObject({ outcome: 'open', contentType: 'application/pdf' });

      await scan(await rescan(), PDF);
      expect(await gate(1)).toEqual({ outcome: 'blocked', reason: 'type_not_allowed' });
      expect((await findDocument(api, key)).latestCleanVersion).toBeNull();

      await setPolicy({ allowedTypes: null });
      await scan(await rescan(), PDF);
      const gates = await Promise.all([1, 2, 3].map(gate));
      expect(gates.map(({ outcome }) => outcome)).toEqual(['open', 'blocked', 'open']);
    });

    test('that cannot read them closes them, even if an older scan then ends clean', async () => {
      const { upload, scan, gate, rescan } = await rig();
      await scan(upload, {});
      const older = await rescan();

      await scan(await rescan(), UNREAD);
      await scan(older, {});

      for (const number of [1, 2, 3]) {
        expect(await gate(number)).toEqual({ outcome: 'blocked', reason: 'needs_antivirus' });
      }
    });
  });
});
