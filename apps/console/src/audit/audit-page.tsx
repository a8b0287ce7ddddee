import { useEffect, useRef, type ReactNode } from 'react';
import { useNavigate, useSearchParams, type RouteObject } from 'react-router';
import { saveFile } from '../data/save-file';
import { DocumentLink } from '../documents/document-link';
import { href } from '../shell/address';
import { useSession } from '../shell/session';
import { Select } from '../ui/choices';
import { ActionButton, Field } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Card, Page } from '../ui/layout';
import { Empty, Notice } from '../ui/states';
import { AuditEvents, type AuditFilter } from './audit-events';
import { ACTIONS } from './wording';

export const AUDIT_ROUTES: RouteObject[] = [{ index: true, element: <AuditPage /> }];

/** As the address holds them. `from` and `to` are days in the reader's zone, and both count. */
type Choices = Record<'documentId' | 'action' | 'from' | 'to', string>;

function midnight(day: string, daysLater = 0): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  // A year passes through 0002 and 0020 while it is typed.
  return date.getFullYear() >= 1970 ? date.toISOString() : undefined;
}

function filterOf({ documentId, action, from, to }: Choices): AuditFilter {
  return {
    documentId: documentId || undefined,
    action: action || undefined,
    since: from ? midnight(from) : undefined,
    until: to ? midnight(to, 1) : undefined,
  };
}

function AuditPage(): ReactNode {
  const { client } = useSession();
  const navigate = useNavigate();
  const [address] = useSearchParams();
  const given = (name: keyof Choices): string => address.get(name) ?? '';
  const choices = {
    documentId: given('documentId'),
    action: given('action'),
    from: given('from'),
    to: given('to'),
  };
  const choose = (change: Partial<Choices>): void =>
    void navigate(href('/audit', { ...choices, ...change }), { replace: true });
  const query = filterOf(choices);

  async function exportCsv(): Promise<void> {
    const response = await client.exportAuditEvents({ query });
    const csv = await response.blob().catch(() => {
      throw new Error('The export was cut off, so no file is saved. Try again.');
    });
    saveFile(csv, 'audit-trail.csv');
  }

  const exportButton = (
    <ActionButton run={exportCsv} done="Every event that matches is exported.">
      <Icon name="download" />
      Export CSV
    </ActionButton>
  );
  const showAll = (
    <button type="button" onClick={() => choose({ documentId: '' })}>
      Show all
    </button>
  );

  return (
    <Page
      title="Audit trail"
      lead="Who uploaded, downloaded, changed and deleted what."
      actions={exportButton}
    >
      {choices.documentId && (
        <Notice actions={showAll}>
          Only the events of: <DocumentLink id={choices.documentId} />
        </Notice>
      )}
      <Card title="Events">
        <search className="columns audit-filters">
          <Field label="What was done">
            <Select
              options={{ '': 'Anything', ...ACTIONS }}
              value={choices.action}
              onChange={(action) => choose({ action })}
            />
          </Field>
          <Day label="From" value={choices.from} onChange={(from) => choose({ from })} />
          <Day label="To" value={choices.to} onChange={(to) => choose({ to })} />
        </search>
        <AuditEvents filter={query} empty={<Empty icon="search" title="No event matches" />} />
      </Card>
    </Page>
  );
}

function Day(props: { label: string; value: string; onChange: (day: string) => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  // The address follows a moment late, and a controlled input would lose a half-typed date to it.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement)
      input.current.value = props.value;
  }, [props.value]);
  return (
    <Field label={props.label}>
      <input
        ref={input}
        type="date"
        max="9999-12-30"
        onChange={({ target }) => props.onChange(target.value)}
      />
    </Field>
  );
}
