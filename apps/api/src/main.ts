import { automationViews } from '@mailroom/automation';
import { deliveryViews } from '@mailroom/deliveries';
import { documentViews } from '@mailroom/documents';
import { jobSummaries } from '@mailroom/job-truth';
import { reportViews } from '@mailroom/reports';
import { runApp } from '@mailroom/startup';
import manifest from '../manifest.json';
import { currentActor } from './access/actor';
import { startApi } from './start-api';

runApp({
  manifest,
  views: [
    ...Object.values(documentViews),
    ...automationViews,
    ...Object.values(deliveryViews),
    ...reportViews,
    jobSummaries,
  ],
  actor: currentActor,
  start: startApi,
});
