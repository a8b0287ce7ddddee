import { randomUUID } from 'node:crypto';
import { readFileSync, readdirSync, rmSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requestRescan } from '@mailroom/documents';
import { Storage } from '@mailroom/storage';
import { giveVerdict, useSystems } from '@mailroom/testing';
import { findWorkspace } from '../workspaces';
import { WorkspaceExport } from './export';
import { exportedName } from './file-name';

const systems = useSystems();

test.each([
  ['Résumé 秘密.pdf', 'v1-Résumé 秘密.pdf'],
  ['../..\\etc/passwd', 'v1-.._.._etc_passwd'],
  ['CON', 'v1-CON'],
  ['a:b?\u001b\u202e. ', 'v1-a_b___._'],
  [`${'😀'.repeat(120)}.docx`, `v1-${'😀'.repeat(50)}.docx`],
  [`${'a'.repeat(199)}.${'b'.repeat(50)}`, `v1-${'a'.repeat(199)}_`],
])('a name is safe on any file system (%#)', (name, safe) => {
  expect(exportedName(1, name)).toBe(safe);
});

test('an export indexes every document, and writes only bytes that are clean and whole', async () => {
  const system = await systems.install();
  const api = await system.as('api');
  const folder = mkdtempSync(join(tmpdir(), 'mailroom-export-'));
  system.onClose(() => rmSync(folder, { recursive: true }));
  const uploads = [];
  for (const text of ['one', 'two', 'altered', 'malware', 'pending'])
    uploads.push(await system.upload(text));
  const [one, two, altered, malware, pending] = uploads;
  const stranger = await system.upload('theirs', await system.createWorkspace());
  for (const upload of [one, two, altered, stranger]) await giveVerdict(system, upload);
  await giveVerdict(system, malware, { status: 'malicious', signature: 'Test' });
  const rescan = await requestRescan(
    api,
    { ...one, id: one.documentId },
    { correlationId: randomUUID() },
  );
  await giveVerdict(system, { ...one, ...rescan });
  await system.tables.update(
    'blob',
    { sha256: '0'.repeat(64) },
    { document_id: altered.documentId },
  );

  const exporting = new WorkspaceExport(api, new Storage(system.settings('api')), folder);
  const workspace = await findWorkspace(api, one.workspaceId);
  await exporting.write(workspace);

  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const found = JSON.parse(read('index.json')).documents.map(({ id, versions }) => [
    id,
    versions.map(({ file, omitted }) => omitted ?? read(file)),
  ]);
  expect(Object.fromEntries(found)).toEqual({
    [one.documentId]: ['one', 'one'],
    [two.documentId]: ['two'],
    [altered.documentId]: ['integrity_mismatch'],
    [malware.documentId]: ['blocked'],
    [pending.documentId]: ['pending'],
  });
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  expect(entries.filter((entry) => entry.isFile())).toHaveLength(3);
  expect(exporting.totals).toEqual({ documents: 5, files: 2, damaged: 1 });
  const downloaded = { action: 'document.downloaded', document_id: one.documentId };
  expect(await system.tables.rows('event', downloaded)).toMatchObject([{ code: 'export' }]);
  await expect(exporting.write(workspace)).rejects.toThrow('is not empty');
});
