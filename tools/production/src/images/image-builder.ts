import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { installationRoot } from '@mailroom/local-services';
import { contextFilter, readStage } from './dockerfile';

const ROOT = installationRoot();

export interface Image {
  /** What the Dockerfile has added to the base image. */
  root: string;
  workdir: string;
  env: Record<string, string>;
  user: string;
  command: string[];
  /** The folders of packages that stand in for `npm ci`, as bubblewrap's arguments. */
  packages: string[];
}

export interface Programs {
  bwrap: string;
  /** The prefix of the release of Node.js that the Dockerfile names. */
  node: string;
}

/** Stands in for the base image: Node.js, the system's libraries, and these paths of the host's. */
export function baseImage({ node }: Programs, paths: string[]): string[] {
  return [
    ...['/usr/lib', '/usr/lib64', ...paths].flatMap((path) => ['--ro-bind-try', path, path]),
    ...['bin', 'lib', 'lib64'].flatMap((name) => ['--symlink', `usr/${name}`, `/${name}`]),
    '--ro-bind',
    node,
    '/usr/local',
    '--proc',
    '/proc',
    '--dev',
    '/dev',
    '--clearenv',
    '--setenv',
    'PATH',
    '/usr/local/bin:/usr/bin',
    '--setenv',
    'HOME',
    '/home/node',
    '--unshare-user',
    '--unshare-pid',
    '--die-with-parent',
  ];
}

export function mountsOf({ root }: Image, how: '--bind' | '--ro-bind'): string[] {
  return readdirSync(root).flatMap((name) => [how, join(root, name), `/${name}`]);
}

/** Follows the Dockerfile's stages in folders, with bubblewrap in the place of Docker. */
export class ImageBuilder {
  private readonly built = new Map<string, Image>();

  constructor(
    private readonly folder: string,
    private readonly programs: Programs,
  ) {}

  async build(name: string, app = ''): Promise<Image> {
    const { from, steps } = readStage(name);
    const takesApp = steps.some(({ instruction }) => instruction === 'ARG');
    const key = takesApp ? `${name}-${app}` : name;
    const known = this.built.get(key);
    if (known) return known;

    const image = await this.start(from, join(this.folder, key));
    for (const { instruction, rest } of steps) {
      await this.follow(image, instruction, rest.replaceAll('${APP}', app), app);
    }
    this.built.set(key, image);
    return image;
  }

  private async start(from: string, root: string): Promise<Image> {
    mkdirSync(root, { recursive: true });
    if (from === '${NODE_IMAGE}')
      return { root, workdir: '/', env: {}, user: '0:0', command: [], packages: [] };
    const parent = await this.build(from);
    await promisify(execFile)('cp', ['--archive', '--link', `${parent.root}/.`, root]);
    return { ...structuredClone(parent), root };
  }

  private async follow(
    image: Image,
    instruction: string,
    rest: string,
    app: string,
  ): Promise<void> {
    switch (instruction) {
      case 'WORKDIR':
        image.workdir = rest;
        mkdirSync(join(image.root, rest), { recursive: true });
        return;
      case 'ENV': {
        const [name = '', value = ''] = rest.split('=');
        image.env[name] = value;
        return;
      }
      case 'USER':
        image.user = rest;
        return;
      case 'CMD':
      case 'ENTRYPOINT':
        image.command = JSON.parse(rest) as string[];
        return;
      case 'COPY':
        return this.copy(image, rest, app);
      case 'RUN':
        if (rest.startsWith('npm ci ')) lendPackages(image);
        else await this.run(image, rest);
        return;
      case 'ARG':
      case 'HEALTHCHECK':
        return;
      default:
        throw new Error(`Teach the image builder ${instruction}.`);
    }
  }

  private async copy(image: Image, rest: string, app: string): Promise<void> {
    const [, stage, source = '', target = ''] = /^(?:--from=(\S+) )?(\S+) (\S+)$/.exec(rest) ?? [];
    const from = stage === undefined ? ROOT : (await this.build(stage, app)).root;
    const isInContext = contextFilter();
    cpSync(join(from, source), join(image.root, resolve(image.workdir, target)), {
      recursive: true,
      filter: (path) => stage !== undefined || isInContext(relative(ROOT, path)),
    });
  }

  private async run(image: Image, script: string): Promise<void> {
    // A folder that the script makes at the top must outlast it, so the stage itself is the root.
    await promisify(execFile)(this.programs.bwrap, [
      '--bind',
      image.root,
      '/',
      ...baseImage(this.programs, ['/usr/bin']),
      '--tmpfs',
      '/tmp',
      ...image.packages,
      '--chdir',
      image.workdir,
      '--unshare-net',
      // The namespace has one user, and this is the one that the Dockerfile gives folders to.
      '--uid',
      '1000',
      '--gid',
      '1000',
      'sh',
      '-c',
      script,
    ]);
    await promisify(execFile)('rm', ['-r', ...BASE_FOLDERS], { cwd: image.root });
  }
}

/** What bubblewrap leaves behind of the base image: links and empty mount points. */
const BASE_FOLDERS = ['bin', 'lib', 'lib64', 'usr', 'proc', 'dev', 'tmp'];

/** The checkout's packages are those of the lock file. Like npm, this needs each workspace's package.json. */
function lendPackages(image: Image): void {
  const here = join(image.root, image.workdir);
  const lock = JSON.parse(readFileSync(join(here, 'package-lock.json'), 'utf8')) as {
    packages: object;
  };
  for (const workspace of Object.keys(lock.packages).filter(
    (path) => !path.includes('node_modules'),
  )) {
    const manifest = join(workspace, 'package.json');
    if (!existsSync(join(here, manifest))) throw new Error(`\`npm ci\` would lack ${manifest}.`);
    const packages = join(workspace, 'node_modules');
    if (existsSync(join(ROOT, packages))) {
      image.packages.push('--bind', join(ROOT, packages), join(image.workdir, packages));
    }
  }
}
