import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ConfigurationError } from '@mailroom/runtime';
import { isProgram, pathFolders } from './find-program';
import { installationRoot } from './installation-root';

interface Source {
  condaPackage: string;
  /** Where that package puts the program, if not in bin/. */
  folder?: string;
  isSuitable?: (path: string) => boolean;
}

/** Programs that check files which the tests cannot run. A new one needs only a line here. */
const SOURCES = {
  actionlint: { condaPackage: 'actionlint' },
  'docker-compose': { condaPackage: 'docker-compose' },
  dotnet: { condaPackage: 'dotnet-sdk=8', folder: 'lib/dotnet', isSuitable: hasSdk8 },
  kubectl: { condaPackage: 'kubernetes-client' },
} satisfies Record<string, Source>;

export type CheckProgram = keyof typeof SOURCES;

/**
 * The path of a checking program. Without one the caller says so and skips its tests, unless
 * MAILROOM_REQUIRE_CHECKS is true, as it is in CI.
 */
export function checkProgram(name: CheckProgram): string | undefined {
  const path = find(name);
  if (path !== undefined || process.env.MAILROOM_REQUIRE_CHECKS !== 'true') return path;
  throw new ConfigurationError(
    `Found no ${name}, and MAILROOM_REQUIRE_CHECKS is true. Put it on PATH, or install ` +
      `micromamba, with which \`npm test\` gets conda-forge's ${SOURCES[name].condaPackage}.`,
  );
}

/** Outside node_modules, so that it outlasts `npm ci`. */
export function checkProgramsPrefix(): string {
  return join(installationRoot(), '.programs');
}

export function missingCheckPackages(names = Object.keys(SOURCES) as CheckProgram[]): string[] {
  return names.filter((name) => !find(name)).map((name) => SOURCES[name].condaPackage);
}

function find(name: CheckProgram): string | undefined {
  const { folder = 'bin', isSuitable = () => true }: Source = SOURCES[name];
  return [join(checkProgramsPrefix(), folder), ...pathFolders()]
    .map((candidate) => join(candidate, name))
    .find((path) => isProgram(path) && isSuitable(path));
}

function hasSdk8(dotnet: string): boolean {
  const sdks = join(dirname(realpathSync(dotnet)), 'sdk');
  return existsSync(sdks) && readdirSync(sdks).some((version) => version.startsWith('8.'));
}
