// A product with an "attach a file" button. No file's bytes pass through this server.
// See ../../attach-a-file.md.
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import express from 'express';
import { Webhook } from 'standardwebhooks';

const { MAILROOM_URL = 'http://127.0.0.1:3000', MAILROOM_PLATFORM_KEY, PORT = 4000 } = process.env;
const APP_URL = `http://127.0.0.1:${PORT}`;
const MAX_BYTES = 25_000_000;
if (!MAILROOM_PLATFORM_KEY) throw new Error('Set MAILROOM_PLATFORM_KEY.');

// Your database, and your sign-in.
const tenantsBySession = new Map();
const attachments = new Map();

async function mailroom(key, method, path, body) {
  const response = await fetch(MAILROOM_URL + path, {
    method,
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}
const platform = (...request) => mailroom(MAILROOM_PLATFORM_KEY, ...request);

// One webhook hears every tenant's verdicts. Its secret is shown once, and this example keeps
// nothing, so it asks for a new one at each start.
const { secret } = await platform('PUT', '/v1/platform/webhook', {
  url: `${APP_URL}/webhooks/mailroom`,
  rotateSecret: true,
});
const webhook = new Webhook(secret);

const app = express();
app.get('/', (_, response) => {
  response.sendFile('index.html', { root: fileURLToPath(new URL('.', import.meta.url)) });
});

// The signature is over the exact bytes, so this route must not have them parsed first.
app.post('/webhooks/mailroom', express.raw({ type: '*/*' }), (request, response) => {
  let event;
  try {
    event = webhook.verify(request.body, request.headers);
  } catch {
    return response.sendStatus(401);
  }
  const { documentId, version } = event.data;
  const attachment = attachments.get(documentId);
  // Events can repeat, and come in any order. The highest version has the last word.
  if (attachment && version.number >= (attachment.version?.number ?? 0)) {
    attachment.version = version;
  }
  response.sendStatus(204);
});

app.post('/sign-up', express.json(), async (request, response) => {
  const tenantId = randomUUID();
  const workspace = await platform('POST', '/v1/workspaces', {
    name: request.body?.company,
    externalId: tenantId,
  });
  const { key } = await platform('POST', `/v1/workspaces/${workspace.id}/keys`, { role: 'member' });

  const session = randomUUID();
  tenantsBySession.set(session, { id: tenantId, key });
  response.cookie('session', session, { httpOnly: true, sameSite: 'lax' });
  response.status(201).json({ company: workspace.name });
});

app.use('/attachments', (request, response, next) => {
  request.tenant = tenantsBySession.get(/\bsession=([\w-]+)/.exec(request.headers.cookie)?.[1]);
  if (request.tenant) next();
  else response.status(401).json({ detail: 'Sign up first.' });
});

app.param('id', (request, response, next, id) => {
  request.attachment = attachments.get(id);
  if (request.attachment?.tenantId === request.tenant.id) next();
  else response.status(404).json({ detail: 'There is no such attachment.' });
});

app.post('/attachments', async ({ tenant }, response) => {
  const { url, documentId } = await mailroom(tenant.key, 'POST', '/v1/upload-links', {
    expiresIn: 600,
    maxBytes: MAX_BYTES,
  });
  // Recorded before the upload, so the verdict cannot come first.
  attachments.set(documentId, { tenantId: tenant.id });
  response.status(201).json({ id: documentId, uploadUrl: url });
});

app.get('/attachments/:id', ({ attachment }, response) => {
  const { securityStatus = 'pending', reason, contentType } = attachment.version ?? {};
  response.json({ securityStatus, reason, contentType });
});

// A lasting URL behind your own sign-in, which leads to a link that lasts five minutes.
app.get('/attachments/:id/file', async ({ tenant, params }, response) => {
  const { url } = await mailroom(tenant.key, 'POST', `/v1/documents/${params.id}/links`, {
    expiresIn: 300,
    disposition: 'inline',
  });
  response.redirect(url);
});

app.use((error, _request, response, next) => {
  if (response.headersSent) next(error);
  else response.status(error.status ?? 502).json({ detail: error.message });
});

app.listen(PORT, '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`Open ${APP_URL}`);
});
