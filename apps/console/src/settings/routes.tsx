import { tabbedRoutes } from '../shell/tabbed-routes';
import { RetentionPage } from './retention-page';
import './settings.css';
import { UploadPolicyPage } from './upload-policy-page';

export const SETTINGS_ROUTES = tabbedRoutes({
  base: '/settings',
  title: 'Settings',
  lead: 'What this workspace takes in, and how long it keeps it.',
  tabs: [
    { path: 'uploads', label: 'Upload policy', element: <UploadPolicyPage /> },
    { path: 'retention', label: 'Retention', element: <RetentionPage /> },
  ],
});
