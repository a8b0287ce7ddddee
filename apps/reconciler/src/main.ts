import { runApp, startModules } from '@mailroom/startup';
import manifest from '../manifest.json';
import { ReconcilerModule } from './reconciler.module';

runApp({
  manifest,
  async start(context) {
    const nest = await startModules(context, ReconcilerModule);
    return () => nest.close();
  },
});
