import { keepAdvancingTrails } from '@mailroom/audit';
import {
  keepDeletingExpired,
  keepSchedulingRescans,
  keepSchedulingSweeps,
} from '@mailroom/documents';
import { Dispatcher } from '@mailroom/outbox';
import { runApp } from '@mailroom/startup';
import manifest from '../manifest.json';

runApp({
  manifest,
  start(context) {
    const { database, log } = context;
    const stopping = new AbortController();
    const { signal } = stopping;
    const running = Promise.all([
      new Dispatcher(context).run(signal),
      keepDeletingExpired(database, log, signal),
      keepSchedulingRescans(database, log, signal),
      keepSchedulingSweeps(database, log, signal),
      keepAdvancingTrails(database, log, signal),
    ]);
    return async () => {
      stopping.abort();
      await running;
    };
  },
});
