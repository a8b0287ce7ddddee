import type { ReactNode } from 'react';
import { describeError, isLasting, type Labels } from '../data/errors';
import { refresh } from '../data/queries';
import type { Resource } from '../data/use-resource';
import type { Tone } from './badge';
import { Icon, type IconName } from './icon';
import { visible } from './name';
import { Time } from './time';

interface EmptyProps {
  title: string;
  icon?: IconName;
  /** What would fill it. */
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ title, icon = 'info', children, action }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

const ICONS = { good: 'check', bad: 'alert', warn: 'alert', busy: 'clock', plain: 'info' } as const;

interface NoticeProps {
  tone?: Tone;
  role?: 'alert' | 'status';
  children: ReactNode;
  actions?: ReactNode;
}

export function Notice({ tone = 'plain', role, children, actions }: NoticeProps): ReactNode {
  return (
    <div className={`notice ${tone}`}>
      <Icon name={ICONS[tone]} />
      <div role={role}>{children}</div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Nothing, if there is no error. */
export function ErrorMessage(props: {
  error: unknown;
  labels?: Labels;
  actions?: ReactNode;
}): ReactNode {
  if (props.error === undefined) return null;
  return (
    <Notice tone="bad" role="alert" actions={props.actions}>
      {visible(describeError(props.error, props.labels))}
    </Notice>
  );
}

interface LoadedProps<Data> {
  resource: Resource<Data>;
  /** Without it, only the wait or the failure is drawn. */
  children?: (data: Data) => ReactNode;
}

/** The data once it is here. If the last read failed, it says so, and how old the data is. */
export function Loaded<Data>({ resource, children }: LoadedProps<Data>): ReactNode {
  const { data, error, staleSince } = resource;
  const retry = !isLasting(error) && (
    <button type="button" onClick={refresh}>
      Try again
    </button>
  );
  return (
    <>
      {staleSince === undefined ? (
        <ErrorMessage error={error} actions={retry} />
      ) : (
        <div className="stale">
          <Notice tone="bad" role="alert" actions={retry}>
            {describeError(error)} What is shown is from <Time at={staleSince} exact />, and may be
            out of date.
          </Notice>
        </div>
      )}
      {data === undefined && error === undefined && <p className="loading">Loading…</p>}
      {data !== undefined && children?.(data)}
    </>
  );
}
