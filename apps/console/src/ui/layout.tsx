import { useEffect, useId, type ReactNode } from 'react';
import { Link, NavLink } from 'react-router';
import type { Move } from '../shell/address';
import { asLeft } from '../shell/place';
import { Icon } from './icon';
import { Name, visible } from './name';

interface PageProps {
  title: string;
  lead?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, back, actions, children }: PageProps): ReactNode {
  useEffect(() => void (document.title = `${visible(title)} · Mailroom`), [title]);
  return (
    <div className="stack page">
      <header>
        <div>
          {back && (
            <Link
              className="back"
              to={asLeft(back.href)}
              state={{ returning: true } satisfies Move}
            >
              <Icon name="back" />
              {back.label}
            </Link>
          )}
          <h1>
            <Name>{title}</Name>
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
            <dt>{visible(name)}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

interface TabsProps {
  label: string;
  tabs: { href: string; label: string }[];
}

export function Tabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <NavLink key={tab.href} to={tab.href} end>
          {tab.label}
        </NavLink>
      ))}
    </nav>
  );
}
