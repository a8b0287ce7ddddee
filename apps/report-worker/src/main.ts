import { runWorker } from '@mailroom/worker';
import manifest from '../manifest.json';
import { ReportWorkerModule } from './report-worker.module';

runWorker(manifest, ReportWorkerModule);
