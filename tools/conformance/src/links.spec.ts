import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { acceptLinkedUpload, findDocument, linkRoutines } from '@mailroom/documents';
import { Storage } from '@mailroom/storage';
import { LONG_AGO } from '@mailroom/testing';
import { createKey } from '@mailroom/workspaces';
import { eachDialect } from './each-dialect';

eachDialect((install) => {
  async function rig() {
    const { system, tables } = await install();
    const api = await system.as('api');
    const storage = new Storage(system.settings('api'));
    const link = { workspaceId: await system.createWorkspace(), documentId: randomUUID() };
    return {
      system,
      tables,
      api,
      link,
      check: async (other = {}) =>
        (await api.callOne(linkRoutines.check, { ...link, keyId: null, ...other })).state,
      upload: (other = {}) =>
        acceptLinkedUpload(api, storage, {
          ...link,
          name: 'Notes.txt',
          externalId: 'é-7',
          correlationId: randomUUID(),
          ...other,
          content: Readable.from([Buffer.from(randomUUID())]),
        }),
    };
  }

  test('uploads that race on a link make one document and one job, and it stays used', async () => {
    const { system, tables, api, link, check, upload } = await rig();
    expect(await check()).toBe('active');
    const answers = await Promise.all(Array.from({ length: 8 }, () => upload()));

    expect(answers.map(({ outcome }) => outcome).sort()).toEqual([
      'accepted',
      ...Array(7).fill('used'),
    ]);
    const { jobId, sha256 } = answers.find(({ outcome }) => outcome === 'accepted');
    const { workspaceId, documentId: id } = link;
    expect(await findDocument(api, { workspaceId, id })).toMatchObject({
      name: 'Notes.txt',
      externalId: 'é-7',
      securityStatus: 'pending',
      jobId,
      sha256,
    });
    for (const table of ['blob', 'job']) {
      expect(await tables.rows(table, { workspace_id: workspaceId })).toHaveLength(1);
    }

    await tables.update('document', { deleted_at: LONG_AGO }, { id });
    expect([await check(), (await upload()).outcome]).toEqual(['used', 'used']);
    expect(await check({ documentId: null })).toBe('active');
    expect(await check({ workspaceId: await system.createWorkspace() })).toBe('active');
  });

  test('a link ends with the key that made it', async () => {
    const { system, tables, link, check } = await rig();
    const { id } = await createKey(system.owner, { workspaceId: link.workspaceId, role: 'member' });
    expect(await check({ keyId: id })).toBe('active');
    await tables.update('api_key', { revoked_at: LONG_AGO }, { id });
    expect([await check({ keyId: id }), await check()]).toEqual(['revoked', 'active']);
  });

  test('a link adds nothing to a workspace that is suspended, deleted or unknown', async () => {
    const { tables, link, check, upload } = await rig();
    const both = async (other?) => [await check(other), (await upload(other)).outcome];

    expect(await both({ workspaceId: randomUUID() })).toEqual(['deleted', 'deleted']);
    await tables.update('workspace', { suspended: true }, { id: link.workspaceId });
    expect(await both()).toEqual(['suspended', 'suspended']);
    await tables.update('workspace', { deleted_at: LONG_AGO }, { id: link.workspaceId });
    expect(await both()).toEqual(['deleted', 'deleted']);
    expect(await tables.rows('document', { id: link.documentId })).toEqual([]);
  });
});
