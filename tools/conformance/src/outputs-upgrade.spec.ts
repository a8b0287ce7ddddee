import { randomUUID } from 'node:crypto';
import { eachDialect } from './each-dialect';
import { insert, plantOldStates } from './upgrade/plant';
import { Release, VERSIONS } from './upgrade/release';

eachDialect((_, systems) => {
  test("of several versions' outputs for one blob, the newest result stays and other files go", async () => {
    const system = await systems.empty();
    const { tables } = system;
    await new Release(system).endingAt(VERSIONS.find((name) => name >= '0016')).migrate();
    const [{ workspaceId: workspace_id }] = (await plantOldStates(system)).values();
    const scan = await tables.row('job_kind');
    for (const kind of ['ocr', 'thumbnail']) {
      await insert(system, { job_kind: { ...scan, kind, queue: kind } });
    }
    const [document_id, blob_id, ...files] = Array.from({ length: 5 }, () => randomUUID());
    const of = { workspace_id, document_id };
    const bytes = { size: 1, sha256: 'ab', content_type: 'text/plain' };
    await insert(system, {
      document: { workspace_id, id: document_id, name: 'a', fields: '{}', current_version: 3 },
      blob: { ...of, ...bytes, id: blob_id },
    });

    for (const number of [1, 2, 3]) {
      const version_id = randomUUID();
      const output = { ...of, version_id, handler_revision: 1 };
      await insert(system, {
        document_version: {
          ...of,
          id: version_id,
          number,
          blob_id,
          job_id: version_id,
          engine_name: 'test',
          origin: number === 1 ? 'upload' : 'rescan',
          security_status: 'clean',
        },
        output_blob: { ...of, ...bytes, id: files[number - 1], container: 'thumbs', etag: 'e' },
        job_output: { ...output, kind: 'thumbnail', blob_id: files[number - 1] },
      });
      await insert(
        system,
        number === 3
          ? { job_output: { ...output, kind: 'ocr', skip_reason: 'timeout' } }
          : {
              job_output: { ...output, kind: 'ocr', page_count: 1 },
              text_page: { ...of, version_id, number: 1, source: 'ocr', text: `read ${number}` },
              ...(number === 2 && { text_word: { ...of, version_id, word: 'read' } }),
            },
      );
    }

    await new Release(system).migrate();

    expect(await tables.row('job_output', { kind: 'thumbnail' })).toMatchObject({
      blob_id,
      file_id: files[2],
    });
    expect(await tables.row('job_output', { kind: 'ocr' })).toMatchObject({
      page_count: 1,
      handler_revision: 1,
    });
    expect(await tables.rows('text_page')).toMatchObject([{ blob_id, text: 'read 2' }]);
    expect(await tables.row('text_page')).toMatchObject({ part: 0, words: ' read 2 ' });
    expect(await tables.rows('output_blob')).toMatchObject([{ id: files[2] }]);
    expect((await tables.rows('discarded_blob')).map(({ id }) => id).sort()).toEqual(
      files.slice(0, 2).sort(),
    );
  });
});
