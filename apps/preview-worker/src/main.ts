import { runWorker } from '@mailroom/worker';
import manifest from '../manifest.json';
import { PreviewWorkerModule } from './preview-worker.module';

runWorker(manifest, PreviewWorkerModule);
