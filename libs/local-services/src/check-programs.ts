import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ConfigurationError } from '@mailroom/runtime';
import { isProgram, pathFolders } from './find-program';
import { installationRoot } from './installation-root';

type Registry = 'conda-forge' | 'Debian';

interface Source {
  package: string;
  /** conda-forge, unless it lacks the program. */
  from?: Registry;
  /** Where that package puts the program, if not in bin/. */
  folder?: string;
  /** Another program that will do, where this one is missing. */
  substitute?: string;
  isSuitable?: (path: string) => boolean;
}

/** Programs that only tests and checks need. A new one needs only a line here. */
const SOURCES = {
  actionlint: { package: 'actionlint' },
  chromium: { package: 'chromium', from: 'Debian' },
  'chromium-headless-shell': {
    package: 'chromium-headless-shell',
    from: 'Debian',
    substitute: 'chromium',
  },
  'docker-compose': { package: 'docker-compose' },
  dotnet: { package: 'dotnet-sdk=8', folder: 'lib/dotnet', isSuitable: hasSdk8 },
  kubectl: { package: 'kubernetes-client' },
  pdftotext: { package: 'poppler-utils', from: 'Debian' },
  promtool: { package: 'prometheus', from: 'Debian' },
} satisfies Record<string, Source>;

export type CheckProgram = keyof typeof SOURCES;

/**
 * The path of a checking program. Without one the caller says so and skips its tests, unless
 * MAILROOM_REQUIRE_CHECKS is true, as it is in CI.
 */
export function checkProgram(name: CheckProgram): string | undefined {
  const path = find(name);
  if (path !== undefined || process.env.MAILROOM_REQUIRE_CHECKS !== 'true') return path;
  const source: Source = SOURCES[name];
  const install =
    source.from === 'Debian'
      ? `Debian's ${source.package}`
      : `micromamba, with which \`npm test\` gets conda-forge's ${source.package}`;
  throw new ConfigurationError(
    `Found no ${name}, and MAILROOM_REQUIRE_CHECKS is true. Put it on PATH, or install ${install}.`,
  );
}

/** Outside node_modules, so that it outlasts `npm ci`. */
export function checkProgramsPrefix(): string {
  return join(installationRoot(), '.programs');
}

export function missingCheckPackages(registry: Registry): string[] {
  return (Object.keys(SOURCES) as CheckProgram[])
    .filter((name) => !find(name))
    .map((name): Source => SOURCES[name])
    .filter(({ from = 'conda-forge' }) => from === registry)
    .map((source) => source.package);
}

function find(name: CheckProgram): string | undefined {
  const { folder = 'bin', substitute = name, isSuitable = () => true }: Source = SOURCES[name];
  const folders = [join(checkProgramsPrefix(), folder), ...pathFolders()];
  return [name, substitute]
    .flatMap((program) => folders.map((candidate) => join(candidate, program)))
    .find((path) => isProgram(path) && isSuitable(path));
}

function hasSdk8(dotnet: string): boolean {
  const sdks = join(dirname(realpathSync(dotnet)), 'sdk');
  return existsSync(sdks) && readdirSync(sdks).some((version) => version.startsWith('8.'));
}
