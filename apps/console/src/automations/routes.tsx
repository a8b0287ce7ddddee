import type { RouteObject } from 'react-router';
import { ById } from '../shell/address';
import { tabbedRoutes } from '../shell/tabbed-routes';
import { DeliveryList } from './deliveries/delivery-list';
import { DeliveryPage } from './deliveries/delivery-page';
import { DestinationList } from './destinations/destination-list';
import { RuleList } from './rules/rule-list';
import { RulePage } from './rules/rule-page';
import { RunList } from './rules/run-list';

export const AUTOMATION_ROUTES: RouteObject[] = [
  ...tabbedRoutes({
    base: '/automations',
    title: 'Automations',
    lead: 'Tag, fill in, classify and deliver documents as they arrive.',
    tabs: [
      { path: 'rules', label: 'Rules', element: <RuleList /> },
      { path: 'runs', label: 'Runs', element: <RunList /> },
      { path: 'destinations', label: 'Destinations', element: <DestinationList /> },
      { path: 'deliveries', label: 'Deliveries', element: <DeliveryList /> },
    ],
  }),
  { path: 'rules/:id', element: <ById Page={RulePage} /> },
  { path: 'deliveries/:id', element: <ById Page={DeliveryPage} /> },
];
