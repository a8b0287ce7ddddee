import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { check } from './check';

const SCANNER = 'scan-worker#1';
const ids = { workspaceId: 'w', eventId: 'e', eventType: 't' };
const change = (at, from, to, more = {}) => ({
  ...ids,
  jobId: 'j',
  kind: 'scan',
  documentId: 'd',
  by: SCANNER,
  from,
  to,
  isStart: to === 'running',
  leaseUntil: null,
  askedAt: at,
  at,
  ...more,
});

/** One upload: made at 10, started at 20, passed at 25, clean at 30, and served at 50. */
const healthy = () => ({
  maxAttempts: 1,
  kindsOf: { api: [], 'scan-worker': ['scan'] },
  uploads: [{ file: 'f', sha256: 's', infected: false, workspaceId: 'w', documentId: 'd' }],
  downloads: [
    { documentId: 'd', askedAt: 49, answeredAt: 50, status: 200, sha256: 's', final: true },
  ],
  jobChanges: [
    change(10, null, 'queued', { by: 'api#1' }),
    change(20, 'queued', 'running'),
    change(30, 'running', 'succeeded', { leaseUntil: 40 }),
  ],
  verdicts: [
    {
      versionId: 'v',
      jobId: 'j',
      documentId: 'd',
      blobId: 'b',
      number: 1,
      status: 'clean',
      at: 30,
      by: SCANNER,
    },
  ],
  scans: [{ file: 'f', passedAt: 25 }],
  blobReads: [
    { blobId: 'b', at: 22, by: SCANNER },
    { blobId: 'b', at: 50, by: 'api#1' },
  ],
  messages: {
    m: {
      queue: 'mailroom-scan',
      body: JSON.stringify({ v: 1, backgroundJobId: 'j', ...ids }),
      firstReceivedAt: 15,
      acknowledgedAt: 35,
    },
  },
  poisonBodies: [],
  storedMd5: { 'w/b': 'm' },
  trespasses: [{ app: 'api', action: 'update a job', refused: true }],
});

test('a healthy history breaks no rule', () => {
  expect(check(healthy())).toEqual([]);
});

test('an upload that storage holds whole needs no download at the end', () => {
  const history = healthy();
  const uploads = [{ ...history.uploads[0], md5: 'm' }];

  expect(check({ ...history, uploads, downloads: [] })).toEqual([]);
});

test.each([
  [1, 'a job never ended', (h) => h.jobChanges.pop()],
  [1, 'an upload has no verdict', (h) => h.verdicts.pop()],
  [1, 'a scan failed, and no operator was called', (h) => (h.verdicts[0].status = 'failed')],
  [1, 'a harmless file was condemned', (h) => (h.verdicts[0].status = 'malicious')],
  [1, 'a download at the end does not match the verdict', (h) => (h.downloads[0].status = 404)],
  [1, "an upload's bytes are not in storage", (h) => (h.uploads[0].md5 = 'x')],
  [2, 'an infected file was called clean', (h) => (h.uploads[0].infected = true)],
  [2, 'a file was called clean before clamd had passed it', (h) => delete h.scans[0].passedAt],
  [2, 'bytes were served with no clean verdict', (h) => (h.downloads[0].answeredAt = 29)],
  [2, 'other bytes were served than were uploaded', (h) => (h.downloads[0].sha256 = 'x')],
  [2, 'a deleted document was served', (h) => (h.uploads[0].deletedAt = 45)],
  [2, 'a blob was read with no clean verdict', (h) => (h.blobReads[1].at = 29)],
  [3, 'a job changed after its outcome', (h) => h.jobChanges.push(change(60, '', 'cancelled'))],
  [3, 'a job started under a live lease', (h) => (h.jobChanges[1].leaseUntil = 21)],
  [3, 'a job started past its ceiling', (h) => h.jobChanges.splice(1, 0, h.jobChanges[1])],
  [3, 'an attempt was ended without its lease', (h) => (h.jobChanges[2].by = 'scan-worker#2')],
  [3, 'an attempt was ended without its lease', (h) => (h.jobChanges[2].leaseUntil = 29)],
  [
    3,
    'a job was given up without a start',
    (h) => h.jobChanges.splice(1, 2, change(20, 'queued', 'needs_attention')),
  ],
  [3, 'a version got a second verdict', (h) => h.verdicts.push(h.verdicts[0])],
  [3, 'a file was scanned more often than its jobs started', (h) => h.scans.push({ file: 'f' })],
  [4, "an app ran another's job", (h) => (h.jobChanges[1].by = 'api#1')],
  [4, 'a version was made clean by no scanner', (h) => (h.verdicts[0].by = 'api#1')],
  [4, 'credentials allow more than the manifest', (h) => (h.trespasses[0].refused = false)],
  [5, 'a message was acknowledged before the commit', (h) => (h.messages.m.acknowledgedAt = 29)],
  [5, 'a forged message was not set aside', (h) => (h.messages.m.body = 'not JSON')],
])('promise %i is broken when %s', (promise, rule, spoil) => {
  const history = healthy();
  spoil(history);
  expect(check(history)).toContainEqual(expect.objectContaining({ promise, rule }));
});

test('the checker imports nothing from outside its folder', () => {
  const imports = readdirSync(__dirname)
    .filter((name) => !name.endsWith('.spec.ts'))
    .flatMap((name) => readFileSync(join(__dirname, name), 'utf8').match(/ from '.*';/g) ?? []);
  expect(imports).not.toEqual([]);
  expect(imports.filter((line) => !line.includes("'./"))).toEqual([]);
});
