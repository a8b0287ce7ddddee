import type { ReactNode } from 'react';
import { Page } from '../ui/layout';

export function ReportsPage(): ReactNode {
  return <Page title="Reports" />;
}
