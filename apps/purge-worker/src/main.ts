import { runWorker } from '@mailroom/worker';
import manifest from '../manifest.json';
import { PurgeWorkerModule } from './purge-worker.module';

runWorker(manifest, PurgeWorkerModule);
