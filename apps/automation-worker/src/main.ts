import { runWorker } from '@mailroom/worker';
import manifest from '../manifest.json';
import { AutomationWorkerModule } from './automation-worker.module';

runWorker(manifest, AutomationWorkerModule);
