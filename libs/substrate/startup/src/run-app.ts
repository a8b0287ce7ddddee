import 'reflect-metadata';
import { RotationReport, StorageUrls, certifyDatabase, certifyStorage } from '@mailroom/capability';
import { Database, type DatabaseOptions } from '@mailroom/database';
import {
  grantedCapabilities,
  parseManifest,
  withCapabilities,
  type Manifest,
} from '@mailroom/manifest';
import {
  Health,
  Log,
  Metrics,
  Settings,
  Tracer,
  runProcess,
  type ProcessContext,
  type Stop,
} from '@mailroom/runtime';
import { Storage } from '@mailroom/storage';
import {
  Module,
  type DynamicModule,
  type INestApplicationContext,
  type Type,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { keepHeartbeat } from './heartbeat';
import { listJobKinds } from './job-kinds';

const DATABASE_TIMEOUT_MS = 8000;

/** Nest would otherwise print its own lines, and hide why a provider refused to start. */
export const NEST_OPTIONS = { logger: false, abortOnError: false } as const;

export interface AppContext extends ProcessContext {
  manifest: Manifest;
  database: Database;
  storage: Storage;
}

interface AppOptions extends Pick<DatabaseOptions, 'views' | 'actor'> {
  /** The content of the app's manifest.json. */
  manifest: unknown;
  start(context: AppContext): Stop | Promise<Stop>;
}

@Module({})
class CertifiedModule {}

/** Every app starts here, so none can run before it has proved that it holds just its own rights. */
export function runApp(options: AppOptions): void {
  const declared = parseManifest(options.manifest);

  runProcess(declared.app, async (process) => {
    const { settings, log, health, metrics } = process;
    const manifest = withCapabilities(declared, grantedCapabilities(settings));
    const report = new RotationReport(log, metrics);
    const database = await Database.connect(settings.rotatingSecret('DATABASE_URL'), {
      views: options.views,
      actor: options.actor,
      batches: true,
      poolSize: settings.integer('DATABASE_POOL_SIZE', { default: 10, min: 2, max: 500 }),
      timeoutMs: DATABASE_TIMEOUT_MS,
      vet: (candidate) => certifyDatabase(candidate, manifest),
      onRotation: (error) => report.rotation('DATABASE_URL', error),
    });
    await certifyDatabase(database, manifest);
    const kinds = manifest.everyQueue.length > 0 ? await database.call(listJobKinds, {}) : [];
    const certified = await certifyStorage(
      manifest,
      kinds.map(({ kind }) => kind),
      settings,
      log,
    );
    const urls = new StorageUrls(manifest, certified, settings, report);

    const stop = await options.start({
      ...process,
      manifest,
      database,
      storage: new Storage(urls, certified.identity),
    });
    const stopping = new AbortController();
    const heartbeat = keepHeartbeat(manifest.app, database, health, stopping.signal);
    void urls.keepFresh(stopping.signal);

    return async () => {
      await stop();
      stopping.abort();
      await heartbeat;
      await database.close();
    };
  });
}

/** The root module for an app's own modules, which may then inject any part of the context. */
export function rootModule(context: AppContext, ...imports: Type[]): DynamicModule {
  const providers = [
    { provide: Settings, useValue: context.settings },
    { provide: Log, useValue: context.log },
    { provide: Health, useValue: context.health },
    { provide: Metrics, useValue: context.metrics },
    { provide: Database, useValue: context.database },
    { provide: Storage, useValue: context.storage },
    ...(context.tracer ? [{ provide: Tracer, useValue: context.tracer }] : []),
  ];
  return { module: CertifiedModule, global: true, imports, providers, exports: providers };
}

/** Starts Nest without an HTTP server. */
export function startModules(
  context: AppContext,
  ...modules: Type[]
): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(rootModule(context, ...modules), NEST_OPTIONS);
}
