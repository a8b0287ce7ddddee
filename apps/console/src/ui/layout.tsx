import { useEffect, useId, type ReactNode } from 'react';
import { Icon } from './icon';

interface PageProps {
  title: string;
  lead?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, lead, back, actions, children }: PageProps): ReactNode {
  useEffect(() => void (document.title = `${title} · Mailroom`), [title]);
  return (
    <div className="stack page">
      <header>
        <div>
          {back && (
            <a className="back" href={back.href}>
              <Icon name="back" />
              {back.label}
            </a>
          )}
          <h1>
            <bdi>{title}</bdi>
          </h1>
          {lead && <div className="lead">{lead}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A table or a `ul.rows` inside it runs from edge to edge. */
export function Card({ title, actions, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** Names and their values. One with nothing to show is left out. */
export function Properties({ properties }: { properties: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="properties">
      {Object.entries(properties)
        .filter(([, value]) => value !== null && value !== undefined && value !== false)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

interface TabsProps {
  label: string;
  tabs: { href: string; label: string; current: boolean }[];
}

export function Tabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.href} href={tab.href} aria-current={tab.current ? 'page' : undefined}>
          {tab.label}
        </a>
      ))}
    </nav>
  );
}
