import { execFile } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, serverUser, startService, type LocalService } from '@mailroom/local-services';
import { makeCertificate, type Certificate } from '@mailroom/testing';
import { Client } from 'pg';

export const SUPERUSER = 'postgres:superuser-secret';
export const ADMINISTRATOR = 'administrator:secret';

// The socket is for pg_upgrade, and lies in a private folder.
const ACCESS = `
local all all trust
hostssl all all 127.0.0.1/32 scram-sha-256
hostssl replication all 127.0.0.1/32 scram-sha-256
`;

/** PostgreSQL as a provider gives it: TLS only, and an administrator who is no superuser. */
export class HostedServer {
  private readonly user = serverUser();
  private readonly folder = mkdtempSync(join(tmpdir(), 'mailroom-hosted-'));
  private data = join(this.folder, 'data');
  private service: LocalService | undefined;
  readonly certificate: Certificate;

  private constructor(
    public programs: string,
    readonly port: number,
    certificate?: Certificate,
  ) {
    this.certificate = certificate ?? makeCertificate(join(this.folder, 'server'));
    for (const path of [this.folder, this.certificate.keyFile]) {
      if (this.user) chownSync(path, this.user.uid, this.user.gid);
    }
  }

  static async create(programs: string): Promise<HostedServer> {
    const server = new HostedServer(programs, await freePort());
    await server.initialize();
    await server.start();
    await server.sql(`CREATE ROLE administrator LOGIN CREATEROLE CREATEDB PASSWORD 'secret'`);
    return server;
  }

  url(login: string, database: string, port = this.port): string {
    const tls = `sslmode=verify-full&sslrootcert=${this.certificate.certFile}`;
    return `postgres://${login}@127.0.0.1:${port}/${database}?${tls}`;
  }

  /** On a connection of its own. */
  async sql<Row extends object>(
    text: string,
    database = 'postgres',
    login = SUPERUSER,
  ): Promise<Row[]> {
    const client = new Client({
      connectionString: `postgres://${login}@127.0.0.1:${this.port}/${database}`,
      ssl: { rejectUnauthorized: false },
    });
    client.on('error', () => undefined);
    try {
      await client.connect();
      return (await client.query<Row>(text)).rows;
    } finally {
      await client.end();
    }
  }

  async set(name: string, value: string): Promise<void> {
    await this.sql(`ALTER SYSTEM SET ${name} = '${value}'`);
    await this.sql('SELECT pg_reload_conf()');
  }

  async upgradeTo(programs: string): Promise<void> {
    await this.stop();
    const old = ['--old-bindir', this.programs, '--old-datadir', this.data];
    this.programs = programs;
    this.data = join(this.folder, 'upgraded');
    await this.initialize();
    await this.run('pg_upgrade', [
      ...old,
      '--new-bindir',
      programs,
      '--new-datadir',
      this.data,
      '--username',
      'postgres',
      '--link',
      '--no-sync',
    ]);
    await this.start();
  }

  /** A copy that follows this server, which it reaches at `port`. */
  async startStandby(port: number): Promise<HostedServer> {
    const standby = new HostedServer(this.programs, await freePort(), this.certificate);
    await standby.run('pg_basebackup', [
      '--dbname',
      this.url(SUPERUSER, 'postgres', port),
      '--pgdata',
      standby.data,
      '--write-recovery-conf',
      '--checkpoint',
      'fast',
      '--no-sync',
    ]);
    await standby.start();
    return standby;
  }

  /** Ends every process at once, with no checkpoint. */
  async crash(): Promise<void> {
    if (this.service) process.kill(this.service.pid, 'SIGQUIT');
    await this.service?.exited;
  }

  async stop(): Promise<void> {
    await this.service?.stop();
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  private async initialize(): Promise<void> {
    const passwordFile = join(this.folder, 'password');
    writeFileSync(passwordFile, SUPERUSER.replace('postgres:', ''), { mode: 0o644 });
    await this.run('initdb', [
      '--pgdata',
      this.data,
      '--username',
      'postgres',
      '--pwfile',
      passwordFile,
      '--auth',
      'scram-sha-256',
      '--encoding',
      'UTF8',
      '--locale',
      'C',
      '--data-checksums',
      '--no-sync',
    ]);
    writeFileSync(join(this.data, 'pg_hba.conf'), ACCESS);
  }

  private async start(): Promise<void> {
    const settings = {
      port: this.port,
      listen_addresses: '127.0.0.1',
      unix_socket_directories: '',
      fsync: 'off',
      ssl: 'on',
      ssl_cert_file: this.certificate.certFile,
      ssl_key_file: this.certificate.keyFile,
    };
    const options = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
    this.service = await startService({
      name: 'postgres',
      command: join(this.programs, 'postgres'),
      args: ['-D', this.data, ...options],
      env: { LC_ALL: 'C' },
      cwd: this.folder,
      user: this.user,
      logFile: join(this.folder, 'postgres.log'),
      pidFile: join(this.folder, 'pid'),
      stop: { signal: 'SIGINT', graceMs: 30_000 },
      isReady: () => this.sql('SELECT').then(() => true),
    });
  }

  private async run(program: string, args: string[]): Promise<void> {
    const options = { cwd: this.folder, env: { LC_ALL: 'C', HOME: this.folder }, ...this.user };
    await promisify(execFile)(join(this.programs, program), args, options).catch(
      (error: unknown) => {
        // pg_upgrade explains itself on standard output.
        const { message, stdout } = error as Error & { stdout: string };
        throw new Error(message + stdout);
      },
    );
  }
}
