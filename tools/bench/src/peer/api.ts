import { createHash, randomUUID } from 'node:crypto';
import { once, type EventEmitter } from 'node:events';
import type { Settings } from '@mailroom/runtime';
import type { BlobContainer } from '@mailroom/storage';
import express from 'express';
import type { NewDocument } from './job-queue';

export interface Intake {
  enqueue: (document: NewDocument) => Promise<void>;
  /** Emits each verdict under its document's id. */
  verdicts: EventEmitter;
}

/** Mailroom's upload route, as far as the benchmark uses it. */
export async function startApi(
  settings: Settings,
  uploads: BlobContainer,
  { enqueue, verdicts }: Intake,
): Promise<void> {
  const authorization = `Bearer ${settings.secret('API_KEY')}`;
  const app = express().set('etag', false);

  app.post('/v1/documents', async (request, response) => {
    if (request.get('Authorization') !== authorization) return void response.sendStatus(401);
    const { name, wait } = request.query as { name: string; wait: string };
    const id = randomUUID();
    const size = Number(request.get('Content-Length'));

    const hash = createHash('sha256');
    async function* hashed(): AsyncIterable<Buffer> {
      for await (const chunk of request as AsyncIterable<Buffer>) {
        hash.update(chunk);
        yield chunk;
      }
    }
    await uploads.write(id, hashed());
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
