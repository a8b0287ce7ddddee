import type { RouteObject } from 'react-router';
import { AUDIT_ROUTES } from '../audit/audit-page';
import { AUTOMATION_ROUTES } from '../automations/routes';
import { DOCUMENT_ROUTES } from '../documents/documents-page';
import { OVERVIEW_ROUTES } from '../overview/overview-page';
import { REPORT_ROUTES } from '../reports/reports-page';
import { SETTINGS_ROUTES } from '../settings/routes';
import type { IconName } from '../ui/icon';

interface Area {
  path: string;
  name: string;
  icon: IconName;
  /** Only admins see it. */
  admin: boolean;
  /** Relative to `path`. */
  routes: RouteObject[];
}

/** In the order of the navigation. */
export const AREAS: Area[] = [
  { path: 'documents', name: 'Documents', icon: 'file', admin: false, routes: DOCUMENT_ROUTES },
  { path: 'overview', name: 'Overview', icon: 'chart', admin: true, routes: OVERVIEW_ROUTES },
  {
    path: 'automations',
    name: 'Automations',
    icon: 'bolt',
    admin: true,
    routes: AUTOMATION_ROUTES,
  },
  { path: 'reports', name: 'Reports', icon: 'report', admin: false, routes: REPORT_ROUTES },
  { path: 'audit', name: 'Audit', icon: 'trail', admin: true, routes: AUDIT_ROUTES },
  { path: 'settings', name: 'Settings', icon: 'sliders', admin: true, routes: SETTINGS_ROUTES },
];
