import type { ReactNode } from 'react';
import { Page } from '../ui/layout';

export function AutomationsPage(): ReactNode {
  return <Page title="Automations" />;
}
