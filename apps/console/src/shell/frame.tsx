import { useEffect, useRef, type ReactNode } from 'react';
import { AutomationsPage } from '../automations/automations-page';
import { useResource } from '../data/use-resource';
import { DocumentsPage } from '../documents/documents-page';
import { OverviewPage } from '../overview/overview-page';
import { ReportsPage } from '../reports/reports-page';
import { Icon } from '../ui/icon';
import { Page } from '../ui/layout';
import { Empty, Notice } from '../ui/states';
import { useRoute } from './route';
import { useSession } from './session';
import { storeKey } from './stored-key';

/** An area owns every route under `#/ITS-PATH`. */
const AREAS = [
  { path: 'documents', name: 'Documents', icon: 'file', View: DocumentsPage, admin: false },
  { path: 'overview', name: 'Overview', icon: 'chart', View: OverviewPage, admin: true },
  { path: 'automations', name: 'Automations', icon: 'bolt', View: AutomationsPage, admin: true },
  { path: 'reports', name: 'Reports', icon: 'report', View: ReportsPage, admin: false },
] as const;

export function Frame(): ReactNode {
  const { workspace, isAdmin } = useSession();
  const { path } = useRoute();
  const areas = AREAS.filter(({ admin }) => isAdmin || !admin);
  const current = areas.find((area) => area.path === (path[0] ?? 'documents'));
  const View = current?.View ?? NoSuchPage;

  // As a page load would, a move puts the keyboard and the view at the top of the new page.
  const main = useRef<HTMLElement>(null);
  const place = path.join('/');
  const lastPlace = useRef(place);
  useEffect(() => {
    if (lastPlace.current === place) return;
    lastPlace.current = place;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);

  return (
    <div className="frame">
      <header className="sidebar">
        <button type="button" className="skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <a className="brand" href="#/documents">
          <img src="logo.svg" alt="" width="28" height="28" />
          Mailroom
        </a>
        <nav aria-label="Main">
          {areas.map((area) => (
            <a key={area.path} href={`#/${area.path}`} aria-current={area === current && 'page'}>
              <Icon name={area.icon} />
              {area.name}
            </a>
          ))}
        </nav>
        <div className="account">
          <p>
            <strong>
              <bdi>{workspace.name}</bdi>
            </strong>
            <small>{isAdmin ? 'Admin' : 'Member'}</small>
          </p>
          <button type="button" className="quiet" onClick={() => storeKey(null)}>
            Sign out
          </button>
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        <EngineBanner />
        <View />
      </main>
    </div>
  );
}

function EngineBanner(): ReactNode {
  const { client } = useSession();
  const engine = useResource(
    'engine',
    (signal) => client.call('GET /v1/engine', { signal }),
    15_000,
  );
  if (engine.data?.name === 'builtin') {
    return (
      <Notice tone="warn" role="status">
        <strong>No antivirus is in use.</strong> Only text, images, and PDF and Office files with
        nothing active are cleared. For other files, install ClamAV or set CLAMD_URL.
      </Notice>
    );
  }
  if (!engine.data?.development) return null;
  return (
    <Notice tone="warn" role="status">
      <strong>The development scanner is in use.</strong> It gives no protection from malware:
      “Clean” proves nothing here.
    </Notice>
  );
}

function NoSuchPage(): ReactNode {
  const { isAdmin } = useSession();
  return (
    <Page title="No such page">
      <div className="card">
        <Empty title="There is nothing here" action={<a href="#/documents">Go to Documents</a>}>
          {isAdmin ? 'Check the address.' : 'The address is wrong, or the page is for admins.'}
        </Empty>
      </div>
    </Page>
  );
}
