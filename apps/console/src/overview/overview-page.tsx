import type { ReactNode } from 'react';
import { Page } from '../ui/layout';

export function OverviewPage(): ReactNode {
  return <Page title="Overview" />;
}
