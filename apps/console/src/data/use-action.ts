import { useRef, useState } from 'react';
import { announce } from '../ui/status-messages';
import { describeError, hasCode, isLasting, type Labels } from './errors';
import { readAfresh } from './queries';
import { randomId } from './random-id';
import { holdWork } from './unsaved-work';
import { useIsMounted } from './use-is-mounted';

/** Spread it into a call that creates something: `client.call(route, { body, ...intent })`. */
export interface Intent {
  /** The same for each try, until one is known to have worked or to have been refused. */
  idempotencyKey: string;
}

export type Work = (intent: Intent) => Promise<unknown>;

interface ActionOptions {
  /** Begins the message of a failure that no form is there to show: "Save rule". */
  name?: string;
  /** Changes with the same subject, such as `rule ID`, are sent one after another. */
  subject?: string;
  /** For a control with no place for an error. */
  announceFailure?: boolean;
  labels?: Labels;
}

export interface Action {
  /** Says whether it worked, and announces `done` if so. It does nothing while a try is under way. */
  run: (work: Work, done?: string) => Promise<boolean>;
  /** Until the page shows the outcome. */
  busy: boolean;
  error: unknown;
}

const LONGEST_REREAD_MS = 3000;

export function useAction(options: ActionOptions = {}): Action {
  const { name, subject, announceFailure, labels } = options;
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>();
  const isMounted = useIsMounted();
  // Not state, which a second click in the same frame would not see.
  const running = useRef(false);
  const unanswered = useRef<Intent>(undefined);

  const run: Action['run'] = async (work, done) => {
    if (running.current) return false;
    running.current = true;
    setBusy(true);
    setError(undefined);
    const intent = unanswered.current ?? { idempotencyKey: randomId() };
    const release = holdWork({ warning: 'A change is still being sent.', outlivesPage: true });
    try {
      await inTurn(subject, () => work(intent));
      unanswered.current = undefined;
      if (done !== undefined) announce(done);
      return true;
    } catch (failure) {
      if (hasCode(failure, 'idempotency_key_reused')) unanswered.current = undefined;
      else if (!isLasting(failure)) unanswered.current = intent;
      setError(failure);
      if (announceFailure || !isMounted()) {
        const cause = describeError(failure, labels);
        announce(name ? `“${name}” failed. ${cause}` : cause, { failed: true });
      }
      return false;
    } finally {
      release();
      const patience = new Promise((resolve) => setTimeout(resolve, LONGEST_REREAD_MS));
      void Promise.race([readAfresh(), patience]).then(() => setBusy(false));
      running.current = false;
    }
  };
  return { run, busy, error };
}

const lastChanges = new Map<string, Promise<unknown>>();

// Not the query library's mutation scopes, whose queue stands still while the tab is hidden.
function inTurn(subject: string | undefined, change: () => Promise<unknown>): Promise<unknown> {
  if (subject === undefined) return change();
  const turn = (lastChanges.get(subject) ?? Promise.resolve()).then(change, change);
  lastChanges.set(subject, turn);
  return turn;
}
