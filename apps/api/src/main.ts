import { automationViews } from '@mailroom/automation';
import { runApp } from '@mailroom/capability';
import { deliveryViews } from '@mailroom/deliveries';
import { documentViews } from '@mailroom/documents';
import { jobSummaries } from '@mailroom/job-truth';
import { reportViews } from '@mailroom/reports';
import manifest from '../manifest.json';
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
  start: startApi,
});
