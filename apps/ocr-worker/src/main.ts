import { runWorker } from '@mailroom/worker';
import manifest from '../manifest.json';
import { OcrWorkerModule } from './ocr-worker.module';

runWorker(manifest, OcrWorkerModule);
