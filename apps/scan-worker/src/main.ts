import { runWorker } from '@mailroom/worker';
import manifest from '../manifest.json';
import { ScanWorkerModule } from './scan-worker.module';

runWorker(manifest, ScanWorkerModule);
