import type { ReactNode } from 'react';
import { Page } from '../ui/layout';

export function DocumentsPage(): ReactNode {
  return <Page title="Documents" />;
}
