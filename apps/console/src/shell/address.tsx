import type { ComponentType, ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { useIsMounted } from '../data/use-is-mounted';

/** What a move tells the frame, in the history entry's state. */
export interface Move {
  /** The page's work is saved or deleted, so there is nothing to ask about. */
  finished?: boolean;
  /** Restores the scroll and the focus, as Back does. */
  returning?: boolean;
}

/** Ends the name of each parameter that holds a list's cursors. */
export const CURSORS = '.after';

/** `href('/documents', { tag })`. Empty values are left out. */
export function href(path: string, query: Record<string, string | undefined> = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

/** Draws a route that has an `:id`, afresh for each one. */
export function ById({ Page }: { Page: ComponentType<{ id: string }> }): ReactNode {
  const { id = '' } = useParams();
  return <Page key={id} id={id} />;
}

/** Moves on after a save or a delete, with no prompt. A user who has already left is not moved. */
export function useMoveOn(): (to: string, options?: { replace?: boolean }) => void {
  const navigate = useNavigate();
  const isMounted = useIsMounted();
  return (to, options) => {
    if (isMounted()) void navigate(to, { ...options, state: { finished: true } satisfies Move });
  };
}
