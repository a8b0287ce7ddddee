import { existsSync } from 'node:fs';
import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ConfigurationError } from '@mailroom/runtime';
import * as v from 'valibot';
import { MANIFEST } from './manifest-schema';
import { checkOutputs, defaultOutput } from './output-form';

/** Everything that one app may do. Provisioning grants from it, and the app checks itself by it. */
export type Manifest = v.InferOutput<typeof MANIFEST>;
export type KindManifest = Manifest['kinds'][number];

/** A kind with a schedule has its own twin of a `JOB_…` setting, which wins over that one. */
export function kindSetting(kind: string, jobSetting: string): string {
  return jobSetting.replace(/^JOB/, kind.toUpperCase().replaceAll('-', '_'));
}

/** Checks the content of a manifest.json, and fills in what it leaves out. */
export function parseManifest(json: unknown): Manifest {
  const parsed = v.safeParse(MANIFEST, json, { abortPipeEarly: true });
  if (!parsed.success) {
    const flaws = parsed.issues.map(
      (issue) => `${v.getDotPath(issue) ?? 'the top level'} ${issue.message}`,
    );
    throw new ConfigurationError(`In a manifest, ${flaws.join('; ')}.`);
  }
  const manifest = parsed.output;
  for (const kind of manifest.kinds) kind.output ??= defaultOutput(manifest.roles);
  checkOutputs(manifest);
  return manifest;
}

/** The manifests of the apps in a folder. */
export async function readManifests(appsFolder: string): Promise<Manifest[]> {
  const paths = (await readdir(appsFolder))
    .sort()
    .map((app) => join(appsFolder, app, 'manifest.json'));
  return Promise.all(
    paths
      .filter(existsSync)
      .map(async (path) => parseManifest(JSON.parse(await readFile(path, 'utf8')))),
  );
}
