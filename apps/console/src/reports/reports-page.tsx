import { useState, type ReactNode } from 'react';
import { useRoute } from '../shell/route';
import { useSession } from '../shell/session';
import { Icon } from '../ui/icon';
import { Page, Tabs } from '../ui/layout';
import { DecisionList } from './decision-list';
import { HoldNotice, PolicyCard } from './policy-card';
import { ReportList } from './report-list';
import { ReportPage } from './report-page';
import { RequestDialog } from './request-dialog';

const TABS = [
  { path: '', label: 'Reports', View: ReportList },
  { path: 'decisions', label: 'Decisions', View: DecisionList },
  { path: 'policy', label: 'Policy', View: PolicyCard },
] as const;

export function ReportsPage(): ReactNode {
  const { isAdmin } = useSession();
  const [, section = ''] = useRoute().path;
  const [requesting, setRequesting] = useState(false);
  const asked = TABS.find(({ path }) => path === section);
  if (asked === undefined) return <ReportPage key={section} jobId={section} />;

  const current = isAdmin ? asked : TABS[0];
  const tabs = TABS.map((tab) => ({
    href: `#/reports/${tab.path}`,
    label: tab.label,
    current: tab === current,
  }));
  const request = (
    <button type="button" className="primary" onClick={() => setRequesting(true)}>
      <Icon name="plus" />
      Request a report
    </button>
  );
  return (
    <Page
      title="Reports"
      lead="A summary of one document’s versions, verdicts and history."
      actions={request}
    >
      {isAdmin && <Tabs label="Reports" tabs={tabs} />}
      {isAdmin && current.path !== 'policy' && <HoldNotice />}
      <current.View />
      {requesting && <RequestDialog onClose={() => setRequesting(false)} />}
    </Page>
  );
}
