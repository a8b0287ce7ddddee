import { useEffect, useState, type ReactNode } from 'react';
import { isLasting } from '../data/errors';
import { queries, readAfresh } from '../data/queries';
import { useStore } from '../data/store';
import { unsavedWork } from '../data/unsaved-work';
import { useResource } from '../data/use-resource';
import { Loaded } from '../ui/states';
import { StatusMessages } from '../ui/status-messages';
import { Frame } from './frame';
import { SessionContext, connect, readCaller } from './session';
import { SignIn, SignInAgain } from './sign-in';
import { sessionNumber, storedKey } from './stored-key';

// How soon a revoked key or a suspended workspace is noticed on a page where nothing is done.
const RECHECK_MS = 15_000;

// What one workspace read must never be shown to the next.
sessionNumber.subscribe(() => queries.clear());

export function App(): ReactNode {
  const key = useStore(storedKey);
  const session = useStore(sessionNumber);
  return (
    <>
      {key === null && <SignIn />}
      {key && <SignedIn key={session} secret={key} />}
      <StatusMessages />
    </>
  );
}

function SignedIn({ secret }: { secret: string }): ReactNode {
  const caller = useResource(['caller'], (signal) => readCaller(secret, signal), RECHECK_MS);
  // What the old key was refused is read with the new one.
  useEffect(() => void readAfresh(), [secret]);

  // Decided once for each lapse, since signing in again counts as unsaved work too.
  const isRefused = isLasting(caller.error);
  const [lapse, setLapse] = useState<{ keepsPage: boolean }>();
  if (isRefused !== (lapse !== undefined)) {
    setLapse(isRefused ? { keepsPage: unsavedWork.get().length > 0 } : undefined);
  }

  if (lapse && !(lapse.keepsPage && caller.data)) {
    return <SignIn refusal={caller.error} was={caller.data} />;
  }
  if (caller.data === undefined) {
    return (
      <main className="entrance">
        <Loaded resource={caller} />
      </main>
    );
  }
  const { workspace, role } = caller.data;
  return (
    <SessionContext value={{ client: connect(secret), workspace, isAdmin: role === 'admin' }}>
      <Frame />
      {lapse && <SignInAgain refusal={caller.error} was={caller.data} />}
    </SessionContext>
  );
}
