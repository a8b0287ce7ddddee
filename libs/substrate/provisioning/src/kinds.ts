import type { Database } from '@mailroom/database';
import { subscriptionsOf, workerRole, type Manifest } from '@mailroom/manifest';
import { ConfigurationError } from '@mailroom/runtime';
import { queueName } from '@mailroom/storage';
import { refuseOutputCycles } from './output-cycles';
import { refuseUnreadableOutputs } from './output-readers';
import { registerJobKind } from './register-job-kind';

const USUAL_ATTEMPTS = 5;

/** What is unset keeps what is stored. */
export interface KindOptions {
  manifests: Manifest[];
  maxAttempts?: number;
  /** By kind. It wins over `maxAttempts`. */
  ownMaxAttempts?: Record<string, number | undefined>;
  dispatchWindow?: number;
  enable?: string[];
  disable?: string[];
}

export function checkKinds({ manifests, enable = [], disable = [] }: KindOptions): void {
  const kinds = manifests.flatMap((manifest) => manifest.kinds.map(({ kind }) => kind));
  const shared = kinds.find((kind, index) => kinds.indexOf(kind) !== index);
  if (shared) throw new ConfigurationError(`Two manifests declare the job kind ${shared}.`);

  const extractors = manifests.flatMap((app) =>
    app.kinds.filter(({ output }) => output === 'text'),
  );
  if (extractors.length > 1) {
    const names = extractors.map(({ kind }) => kind).join(' and ');
    throw new ConfigurationError(`A version has one text, but ${names} each extract it.`);
  }

  refuseOutputCycles(manifests.flatMap((manifest) => manifest.kinds));
  refuseUnreadableOutputs(manifests);

  const unknown = [...enable, ...disable].find((kind) => !kinds.includes(kind));
  if (unknown !== undefined) {
    throw new ConfigurationError(
      `No app runs the job kind ${JSON.stringify(unknown)}. The kinds are: ${kinds.join(', ')}.`,
    );
  }
}

export async function registerKinds(database: Database, options: KindOptions): Promise<void> {
  const { manifests, enable = [], disable = [] } = options;
  const { administration, migrating } = database.dialect;

  for (const manifest of manifests.filter(({ kinds }) => kinds.length > 0)) {
    await database.transaction(async (query) => {
      await migrating.lock(query);
      await administration.ensureRole(query, workerRole(manifest));
    });
    for (const declared of manifest.kinds) {
      const { kind, onAbandon, onRetry, onlyIf, output } = declared;
      const { maxAttempts, schedule, maxRunning, maxDeferSeconds } = declared;
      await database.call(registerJobKind, {
        kind,
        queue: queueName(kind),
        roleName: workerRole(manifest),
        onAbandon,
        onRetry,
        onlyIf,
        output,
        facts: subscriptionsOf(manifest, declared),
        maxAttempts: maxAttempts ?? options.ownMaxAttempts?.[kind] ?? options.maxAttempts ?? null,
        defaultAttempts: schedule?.attempts ?? USUAL_ATTEMPTS,
        maxRunning,
        maxDeferSeconds,
        dispatchWindow: options.dispatchWindow ?? null,
        state: disable.includes(kind) ? 'disabled' : enable.includes(kind) ? 'enabled' : null,
      });
    }
  }
}
