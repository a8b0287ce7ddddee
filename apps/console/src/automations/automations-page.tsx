import type { ReactNode } from 'react';
import { useRoute } from '../shell/route';
import { Page, Tabs } from '../ui/layout';
import { DeliveryList } from './deliveries/delivery-list';
import { DeliveryPage } from './deliveries/delivery-page';
import { DestinationList } from './destinations/destination-list';
import { RuleList } from './rules/rule-list';
import { RulePage } from './rules/rule-page';
import { RunList } from './rules/run-list';

const TABS = [
  { path: 'rules', label: 'Rules', View: RuleList },
  { path: 'runs', label: 'Runs', View: RunList },
  { path: 'destinations', label: 'Destinations', View: DestinationList },
  { path: 'deliveries', label: 'Deliveries', View: DeliveryList },
] as const;

export function AutomationsPage(): ReactNode {
  const [, section, id] = useRoute().path;
  if (id && section === 'rules') return <RulePage key={id} id={id} />;
  if (id && section === 'deliveries') return <DeliveryPage key={id} id={id} />;

  const current = TABS.find(({ path }) => path === section) ?? TABS[0];
  const tabs = TABS.map((tab) => ({
    href: `#/automations/${tab.path}`,
    label: tab.label,
    current: tab === current,
  }));
  return (
    <Page title="Automations" lead="Tag, fill in, classify and deliver documents as they arrive.">
      <Tabs label="Automations" tabs={tabs} />
      <current.View />
    </Page>
  );
}
