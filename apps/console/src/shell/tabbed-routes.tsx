import type { ReactNode } from 'react';
import { Navigate, Outlet, type RouteObject } from 'react-router';
import { Page, Tabs } from '../ui/layout';

interface Tab {
  path: string;
  label: string;
  element: ReactNode;
}

interface TabbedArea {
  base: string;
  title: string;
  lead: string;
  tabs: [Tab, ...Tab[]];
}

/** The routes of an area that is one page with tabs. It opens on the first. */
export function tabbedRoutes({ base, title, lead, tabs }: TabbedArea): RouteObject[] {
  const links = tabs.map(({ path, label }) => ({ href: `${base}/${path}`, label }));
  const page = (
    <Page key={base} title={title} lead={lead}>
      <Tabs label={title} tabs={links} />
      <Outlet />
    </Page>
  );
  return [
    { index: true, element: <Navigate to={tabs[0].path} replace /> },
    { element: page, children: tabs },
  ];
}
