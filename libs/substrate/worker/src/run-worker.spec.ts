import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { LONG_AGO, WORD_COUNT_WORKER, until, useSystems } from '@mailroom/testing';
import { Injectable } from '@nestjs/common';
import { WordCountRig } from './fixtures/word-count-rig';
import { JobHandler, type CleanContentJob } from './handler';

@JobHandler('word-count')
class WordCount {
  async run(job: CleanContentJob): Promise<{ words: number }> {
    const body = await text(await job.openContent());
    return { words: body.split(/\s+/).filter(Boolean).length };
  }
}

const systems = useSystems();

describe('a subscriber', () => {
  it('gets its job from the clean fact, reads through the gate and stores its output', async () => {
    const rig = await WordCountRig.on(systems);
    await rig.startDispatcher();
    await rig.start(WordCount);

    const job = await rig.ended(await rig.publish('four words in all'));

    expect(job).toMatchObject({ status: 'succeeded', event_type: 'document_version.clean' });
    expect(await rig.outputs()).toMatchObject([{ body: '{"words":4}', handler_revision: 1 }]);
    await rig.queueEmptied();
  });

  it('gets no bytes from the blocked fact', async () => {
    const kinds = [{ kind: 'word-count', subscribesTo: ['document_version.blocked'] }];
    const rig = await WordCountRig.on(systems, { workers: [{ ...WORD_COUNT_WORKER, kinds }] });
    const id = await rig.publish('bad words', { status: 'malicious', signature: 'Test' });
    await rig.wake(id);

    await rig.start(WordCount);

    expect(await rig.ended(id)).toMatchObject({ status: 'succeeded' });
    expect(await rig.outputs()).toMatchObject([{ body: null, skip_reason: 'content_blocked' }]);
  });

  it('gets no bytes that changed after their scan', async () => {
    const rig = await WordCountRig.on(systems);
    const id = await rig.enqueue('good');
    const { workspace_id: workspaceId, document_id: documentId } = await rig.job(id);
    await (await rig.system.blobOf({ workspaceId, documentId })).upload('evil', 4);

    await rig.start(WordCount);

    expect(await rig.ended(id)).toMatchObject({ last_error_category: 'integrity_mismatch' });
    expect(await rig.outputs()).toEqual([]);
  });

  it('may leave its content half read', async () => {
    const rig = await WordCountRig.on(systems);
    const id = await rig.enqueue('word '.repeat(100_000));
    const [blobs, settings] = await rig.proxy('blobs');
    blobs.intercept((_, from, link) => (link.server.length > 200_000 ? 'hold' : 'pass'));
    let content;

    await rig.start(
      {
        async run(job) {
          content = await job.openContent();
          await once(content, 'data');
        },
      },
      settings,
    );

    expect(await rig.ended(id)).toMatchObject({ status: 'succeeded' });
    await until(() => content.closed);
  });
});

describe('a kind', () => {
  it('that is disabled is refused before its handler is constructed', async () => {
    const rig = await WordCountRig.on(systems, { disable: ['word-count'] });
    const construct = jest.fn();
    @JobHandler('word-count')
    class Costly {
      readonly model = construct();
    }

    await expect(rig.start(Costly)).rejects.toThrow('mailroom provision --enable word-count');
    expect(construct).not.toHaveBeenCalled();
  });

  it('that has no handler stops the worker from starting', async () => {
    const rig = await WordCountRig.on(systems);
    @Injectable()
    class Unmarked {}

    await expect(rig.start(Unmarked)).rejects.toThrow("provides no @JobHandler('word-count')");
  });

  it.each(['paused', 'disabled'])('that is %s meanwhile keeps its job unspent', async (state) => {
    const rig = await WordCountRig.on(systems);
    const setState = (to) =>
      rig.system.tables.update('job_kind', { state: to }, { kind: 'word-count' });
    const id = await rig.publish();
    await rig.system.tables.update('job', { due_at: '2999-01-01' }, { id });
    await rig.start(WordCount);
    await setState(state);
    await rig.system.tables.update('job', { due_at: LONG_AGO }, { id });

    await rig.wake(id);
    await rig.queueEmptied();
    expect(await rig.job(id)).toMatchObject({ status: 'queued', attempts: 0 });

    await setState('enabled');
    await rig.startDispatcher();
    expect(await rig.ended(id)).toMatchObject({ status: 'succeeded', attempts: 1 });
  });
});
