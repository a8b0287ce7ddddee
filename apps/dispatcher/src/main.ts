import { runApp, startModules } from '@mailroom/startup';
import manifest from '../manifest.json';
import { DispatcherModule } from './dispatcher.module';

runApp({
  manifest,
  async start(context) {
    const nest = await startModules(context, DispatcherModule);
    return () => nest.close();
  },
});
