import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Receiver, until } from '@mailroom/testing';
import { Webhook } from 'standardwebhooks';
import { Sandbox } from './fixtures/mailroom';
import { unpack } from './fixtures/releases/archive';
import { Caller } from './fixtures/releases/caller';
import { archiveName, record } from './fixtures/releases/record';

const RELEASES = join(__dirname, 'fixtures', 'releases');
// A built checkout of a release, whose archive is to be made first.
const checkout = process.env.RECORD_RELEASE && resolve(process.env.RECORD_RELEASE);
const archives = checkout
  ? [archiveName(checkout)]
  : readdirSync(RELEASES).filter((name) => name.endsWith('.tar.gz'));

describe.each(archives)('the data directory in %s, opened by `up`', (archive) => {
  const sandbox = new Sandbox();
  let receiver, scenario, stack;

  beforeAll(async () => {
    if (checkout) await record(checkout, join(RELEASES, archive));
    receiver = await Receiver.start();
    scenario = await unpack(join(RELEASES, archive), sandbox.path('.mailroom'), receiver.url);
    await sandbox.up([], { DESTINATION_ALLOWED_HOSTS: '127.0.0.1' });
    stack = sandbox.stack();
  });
  afterAll(async () => {
    await sandbox.remove();
    await receiver.close();
  });

  const admin = (workspace) => new Caller(stack.apiUrl, stack.workspaces[workspace].adminKey);

  test('gives every answer that its release gave, to the same keys and links', async () => {
    const answers = await Promise.all(
      scenario.served.map(({ key, path }) => new Caller(stack.apiUrl, key).serve(path)),
    );

    expect(answers).toMatchObject(scenario.served);
  });

  test('finishes its open work, signs with the same secret, and repeats nothing settled', async () => {
    const { secret, deliveries, unscanned } = scenario.open;

    await until(async () => {
      const jobs = await admin(1).items('/v1/jobs');
      return !jobs.some(({ status }) => ['queued', 'running'].includes(status));
    });

    expect(await admin(1).items('/v1/jobs?status=needs_attention')).toEqual([]);
    expect(await admin(1).send('GET', `/v1/documents/${unscanned.id}/text`)).toMatchObject({
      pages: [{ text: unscanned.text }],
    });
    const received = receiver.requests.map(({ headers, body }) => {
      new Webhook(secret).verify(body, headers);
      return { id: headers['webhook-id'], body };
    });
    const forTheUnscanned = { id: expect.any(String), body: expect.stringContaining(unscanned.id) };
    expect(received).toHaveLength(3);
    expect(received).toEqual(expect.arrayContaining([...deliveries, forTheUnscanned]));
  });

  test('takes a file by its upload link, and agrees with its blobs and queues', async () => {
    const { id } = await admin(0).send(
      'POST',
      `${scenario.uploadLink}?name=new.txt`,
      Buffer.from('New'),
    );
    const { currentVersion } = await admin(0).send('GET', `/v1/documents/${id}?wait=60`);

    const { findings } = JSON.parse((await sandbox.run(['reconcile', '--json'])).stdout);

    expect(currentVersion.securityStatus).toBe('clean');
    // The delivery that was left unknown.
    expect(findings).toMatchObject([{ code: 'needs_attention', count: 1 }]);
  });
});
