import { request } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { PATIENCE_MS, RETRY_MS, type Api } from './api';
import type { Upload } from './checker/history';
import type { DrillFile } from './files';
import type { Random } from './random';

const TUS = { 'Tus-Resumable': '1.0.0' };

/** Sends a file by tus, and hangs up in the middle of its first request. */
export async function uploadWithCut(
  api: Api,
  workspaceId: string,
  drillFile: DrillFile,
  random: Random,
): Promise<Upload> {
  const { file, content } = drillFile;
  const created = await api.insist(workspaceId, 'POST', '/uploads', undefined, {
    ...TUS,
    'Upload-Length': String(content.length),
    'Upload-Metadata': `filename ${btoa(file)}`,
  });
  const path = created.headers.location?.replace(/^.*\/v1/, '');
  if (path === undefined)
    throw new Error(`Beginning ${file} was answered ${created.status}: ${created.text}`);

  await new Promise((resolve) => {
    const headers = {
      ...api.authorization(workspaceId),
      ...bytesAt(0),
      'Content-Length': content.length,
      Expect: '100-continue',
    };
    const cut = request(api.urlOf(path), {
      method: 'PATCH',
      headers,
      agent: false,
      signal: AbortSignal.timeout(5000),
    });
    const part = content.subarray(0, 1 + random.below(content.length - 1));
    // Once the API is reading, so that the cut falls inside a write.
    cut.on('continue', () => cut.write(part, () => cut.destroy()));
    cut
      .on('response', () => cut.destroy())
      .on('error', resolve)
      .on('close', resolve);
  });

  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    const { status, headers } = await api.insist(workspaceId, 'HEAD', path, undefined, TUS);
    if (status !== 204) throw new Error(`The resumable upload of ${file} is lost: ${status}.`);
    const documentId = headers['mailroom-document-id'];
    if (typeof documentId === 'string') {
      return Object.assign(api.record(workspaceId, documentId, drillFile), { resumed: true });
    }
    const offset = Number(headers['upload-offset']);
    const rest = content.subarray(offset);
    const sent = await api.insist(workspaceId, 'PATCH', path, rest, bytesAt(offset));
    if (sent.status !== 204) await delay(RETRY_MS);
  }
  throw new Error(`The resumable upload of ${file} did not end in ${PATIENCE_MS / 1000} s.`);
}

const bytesAt = (offset: number): Record<string, string> => ({
  ...TUS,
  'Content-Type': 'application/offset+octet-stream',
  'Upload-Offset': String(offset),
});
