import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { freePort, identify, installationRoot } from '@mailroom/local-services';
import { eicar } from '@mailroom/scanning';
import { Sandbox, jsonLines, type Invocation } from '../fixtures/mailroom';

const upOnce = ['up', '--once', '--port', '0'];

describe('a running stack', () => {
  const sandbox = new Sandbox();
  const clean = sandbox.write('clean.txt', 'Nothing to see.');
  let up: Invocation;

  function childPids(): Record<string, number> {
    const { processes, services } = sandbox.stack();
    const children = Object.entries({ ...processes, ...services });
    return Object.fromEntries(children.map(([name, { pid }]) => [name, pid]));
  }

  beforeAll(async () => {
    up = await sandbox.up([], {
      JOB_LEASE_SECONDS: '7',
      // The stack must not need it to reach its own storage.
      HTTPS_PROXY: `http://127.0.0.1:${await freePort()}`,
      UNRELATED_TOKEN: 'unrelated',
      STORAGE_CONNECTION_STRING: 'operator-secret',
    });
  });
  afterAll(() => sandbox.remove());

  it('greets a first start with a clean sample, a blocked one and a curl line that works', () => {
    const [curl = ''] = /curl .*/.exec(up.stderr) ?? [];

    const reply = JSON.parse(execSync(`${curl} --silent --noproxy '*'`, { encoding: 'utf8' }));

    expect(up.stdout).toMatch(/^clean +note\.txt .*\nmalicious +eicar\.com .*\n$/);
    expect(reply.currentVersion).toMatchObject({
      securityStatus: 'clean',
      engine: { name: 'clamav' },
    });
    expect(up.stderr).not.toContain('install ClamAV');
  });

  it('writes no key, password or signature to a pipe or a log', () => {
    const { platformKey, workspaces, processes, owner } = sandbox.stack();
    const settings = JSON.stringify([processes, owner]);
    const secrets = [
      platformKey,
      ...workspaces.flatMap(({ adminKey, memberKey }) => [adminKey, memberKey]),
      ...settings.match(/(?<=:\/\/\w+:)[^@/"]+(?=@)|(?<=sig=|AccountKey=|_KEYS?":")[^&;"]+/g),
    ];
    const logs = readdirSync(sandbox.path('.mailroom/logs')).map((name) =>
      readFileSync(sandbox.path('.mailroom/logs', name), 'utf8'),
    );
    const written = [up.stdout, up.stderr, ...logs].join('\n');

    expect(secrets.length).toBeGreaterThan(Object.keys(processes).length * 2);
    expect(secrets.filter((secret) => written.includes(secret))).toEqual([]);
  });

  it('says how to get a link to the console, with a key that is only in its fragment', async () => {
    const [, command] = /^ +(cat .*)$/m.exec(up.stderr);
    const link = new URL(execSync(command, { encoding: 'utf8' }));
    const headers = { Authorization: `Bearer ${link.hash.replace('#key=', '')}` };

    expect(statSync(sandbox.path('.mailroom/console.url')).mode & 0o777).toBe(0o600);
    expect(link.pathname + link.search).toBe('/');
    expect(await (await fetch(link)).text()).toContain('<title>Mailroom</title>');
    expect(await (await fetch(`${link.origin}/v1/me`, { headers })).json()).toMatchObject({
      workspace: { id: sandbox.stack().workspaces[0].id },
      role: 'admin',
    });
  });

  it("gives each app its own login, the user's settings, and nobody else's credentials", () => {
    const { processes, owner } = sandbox.stack();
    const logins = Object.values(processes).map(({ env }) => env.DATABASE_URL);

    expect(new Set([...logins, owner.databaseUrl]).size).toBe(logins.length + 1);
    for (const { pid, env } of Object.values(processes)) {
      const actual = readFileSync(`/proc/${pid}/environ`, 'utf8');
      expect(actual).toContain('UNRELATED_TOKEN=unrelated');
      expect(actual).not.toMatch(/operator-secret|AccountKey/);
      expect(env).toHaveProperty('JOB_LEASE_SECONDS', '7');
      expect(env).not.toHaveProperty('UNRELATED_TOKEN');
    }
    expect(statSync(sandbox.path('.mailroom/stack.json')).mode & 0o777).toBe(0o600);
  });

  it('records enough to start another replica by hand', async () => {
    const port = await freePort();
    const main = join(installationRoot(), 'dist/apps/scan-worker/main.js');
    const env = { ...sandbox.stack().processes['scan-worker']?.env, OPERATIONS_PORT: `${port}` };
    const replica = spawn(process.execPath, [main], { env, stdio: 'ignore' });
    const exited = once(replica, 'exit');

    const isReady = () =>
      fetch(`http://127.0.0.1:${port}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      );
    await up.until(async () => replica.exitCode !== null || (await isReady()));
    replica.kill();

    expect(await exited).toEqual([0, null]);
  });

  it('keeps a second `up` out of its directory, and is not disturbed by it', async () => {
    const before = childPids();

    const second = await sandbox.run(upOnce);

    expect(second.code).toBe(2);
    expect(second.stderr).toContain(`in use by another \`mailroom up\` (pid ${up.child.pid})`);
    expect(childPids()).toEqual(before);
    expect(sandbox.processes()).toEqual(expect.arrayContaining(Object.values(before)));
  });

  it('restarts every child that dies, and works again at the same addresses', async () => {
    const before = childPids();
    const { owner, apiUrl } = sandbox.stack();

    for (const pid of Object.values(before)) process.kill(pid, 'SIGKILL');
    // As when Azurite is killed before its first save.
    rmSync(sandbox.path('.mailroom/azurite/data'), { recursive: true });
    await up.until(() =>
      Object.entries(childPids()).every(([name, pid]) => pid !== before[name] && identify(pid)),
    );

    expect(Object.keys(before)).toEqual(expect.arrayContaining(['postgres', 'azurite', 'clamd']));
    expect(sandbox.stack()).toMatchObject({ owner, apiUrl });
    expect(await sandbox.run(['upload', clean])).toMatchObject({ code: 0 });
  });

  it('recovers from its own SIGKILL, with the same keys and ports, and no old child', async () => {
    const before = Object.values(childPids());
    const { workspaces, platformKey, apiUrl, owner } = sandbox.stack();
    await up.stop('SIGKILL');

    up = await sandbox.up(['--port', new URL(apiUrl).port, clean]);

    expect(up.stdout).toMatch(/^clean +clean\.txt \S* \S+\n$/);
    expect(before.filter((pid) => identify(pid))).toEqual([]);
    expect(sandbox.stack()).toMatchObject({ pid: up.child.pid, workspaces, platformKey, owner });
  });

  it('stops in order on Ctrl-C, and leaves no process behind', async () => {
    const { azurite } = childPids();
    // A frozen child must not hold up the stop.
    process.kill(Number(azurite), 'SIGSTOP');

    // A terminal signals the whole group, and npm then passes the same signal on.
    process.kill(-Number(up.child.pid), 'SIGINT');
    await up.until(() => up.stderr.includes('Stopping.'));
    up.child.kill('SIGINT');

    expect(await up.finished).toMatchObject({ code: 0 });
    expect(sandbox.processes()).toEqual([]);
    const lastWrite = (name: string) =>
      statSync(sandbox.path(`.mailroom/logs/${name}.log`)).mtimeMs;
    const ends = ['api', 'scan-worker', 'postgres'].map(lastWrite);
    expect(ends).toEqual(ends.toSorted((left, right) => left - right));
  });
});

describe('up --once', () => {
  const sandbox = Sandbox.withCoreApps();
  const clean = sandbox.write('clean.txt', 'Nothing to see.');
  const infected = sandbox.write('infected.txt', eicar());
  afterEach(() => sandbox.stopAll());
  afterAll(() => sandbox.remove());

  it('prints only one JSON line per file, exits 1 if any is blocked, and leaves nothing', async () => {
    const { code, stdout, stderr } = await sandbox.run([...upOnce, '--json', clean, infected], {
      SCAN_ENGINE: 'development',
      ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE: 'true',
      DEPLOYMENT_ENVIRONMENT: 'test',
    });

    const documentId = expect.any(String);
    expect(jsonLines(stdout)).toEqual([
      { file: clean, documentId, securityStatus: 'clean', reason: null },
      { file: infected, documentId, securityStatus: 'malicious', reason: 'malware_found' },
    ]);
    expect(code).toBe(1);
    expect(stderr).toContain('NO MALWARE PROTECTION');
    expect(sandbox.processes()).toEqual([]);
  });

  it('with no antivirus, clears a note, blocks a program, and says what to do', async () => {
    const program = sandbox.write('anything.exe', Buffer.from(`MZ${'\0'.repeat(510)}`));

    const { code, stdout, stderr } = await sandbox.run([...upOnce, clean, program], {
      SCAN_ENGINE: 'builtin',
    });

    expect(stdout).toMatch(
      /^clean +clean\.txt .*\nunscannable +anything\.exe .*needs_antivirus\n$/,
    );
    expect(stderr).toMatch(/needs_antivirus: .*Install ClamAV.*rescan --engine builtin/);
    // The run before this one left a file that only the development engine has seen.
    expect(stderr).toMatch(/cleared 1 version .*\n.*rescan --engine development/);
    expect(code).toBe(1);
  });

  it('shows why an app refused to start, and stops the rest', async () => {
    const { code, stderr } = await sandbox.run([...upOnce, clean], { SCAN_ENGINE: 'development' });

    expect(stderr).toMatch(/scan-worker cannot run: .*ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE/);
    expect(code).toBe(2);
    expect(sandbox.processes()).toEqual([]);
    expect(existsSync(sandbox.path('.mailroom/stack.json'))).toBe(false);
  });

  it('gives up on a scanner that does not answer', async () => {
    const { code, stderr } = await sandbox.run([...upOnce, clean], {
      CLAMD_URL: `unix://${sandbox.path('no-clamd.sock')}`,
      DEPENDENCY_WAIT_SECONDS: '1',
    });

    expect(stderr).toMatch(/Gave up .*waiting for the scanner.*CLAMD_URL/);
    expect(code).toBe(2);
    expect(sandbox.processes()).toEqual([]);
  });

  it('leaves nothing behind when it is interrupted while starting', async () => {
    const up = sandbox.start([...upOnce, '--data-dir', 'interrupted', clean]);
    await up.until(() => existsSync(sandbox.path('interrupted/postgres/pid.json')));

    expect(await up.stop()).toMatchObject({ code: 2, stdout: '' });
    expect(sandbox.processes()).toEqual([]);
  });

  it('names a port that is in use', async () => {
    const server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;

    const { code, stderr } = await sandbox.run(['up', '--once', '--port', `${port}`]);
    server.close();

    expect(stderr).toContain(`Port ${port} is in use`);
    expect(code).toBe(2);
  });

  it.each([
    [['absent.pdf'], {}, 'absent.pdf: no such file'],
    [['--port', '70000'], {}, '0 to 65535'],
    [['--frobnicate'], {}, 'unknown option'],
    [[], { JOB_MAX_ATTEMPTS: '0' }, 'JOB_MAX_ATTEMPTS must be'],
    [[], { CLAMAV_DATABASE_DIR: 'absent' }, 'holds no ClamAV signatures'],
  ])('refuses %j with %j before it creates anything', async (args, env, cause) => {
    const { code, stderr } = await sandbox.run([...upOnce, '--data-dir', 'never', ...args], env);

    expect(stderr).toContain(cause);
    expect(code).toBe(2);
    expect(existsSync(sandbox.path('never'))).toBe(false);
  });
});
