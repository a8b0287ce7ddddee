import { createHash, randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { Readable } from 'node:stream';
import express from 'express';
import type { Pool } from 'pg';
import type { Peer } from './run-peer';

/** Mailroom's upload route, as far as the benchmark uses it. */
export async function startApi({ settings, pool, uploads, queue }: Peer): Promise<void> {
  const authorization = `Bearer ${settings.secret('API_KEY')}`;
  const enqueue = await queue.producer(pool);
  const verdicts = await listenForVerdicts(pool);
  const app = express().set('etag', false);

  app.post('/v1/documents', async (request, response) => {
    if (request.get('Authorization') !== authorization) return void response.sendStatus(401);
    const { name, wait } = request.query as { name: string; wait: string };
    const [id, size] = [randomUUID(), Number(request.get('Content-Length'))];

    const hash = createHash('sha256');
    async function* hashed(): AsyncIterable<Buffer> {
      for await (const chunk of request as AsyncIterable<Buffer>) {
        hash.update(chunk);
        yield chunk;
      }
    }
    // One request, as in Mailroom. The SDK's `uploadStream` would make two.
    await uploads.getBlockBlobClient(id).upload(() => Readable.from(hashed()), size);
    const sha256 = hash.digest('hex');

    // Listen first, as the verdict may arrive before the commit's own reply.
    const verdict = once(verdicts, id, { signal: AbortSignal.timeout(Number(wait) * 1000) });
    const [[securityStatus]] = await Promise.all([
      verdict as Promise<[string]>,
      enqueue([id, name, size, sha256]),
    ]);
    response.status(202).json({ id, name, currentVersion: { size, sha256, securityStatus } });
  });

  await once(app.listen(Number(settings.text('PORT')), '127.0.0.1'), 'listening');
}

/** Emits each verdict under its document's id. */
async function listenForVerdicts(pool: Pool): Promise<EventEmitter> {
  const verdicts = new EventEmitter().setMaxListeners(0);
  const listener = await pool.connect();
  listener.on('notification', ({ payload = '' }) => {
    const [id = '', status] = payload.split(' ');
    verdicts.emit(id, status);
  });
  await listener.query('LISTEN verdict');
  return verdicts;
}
