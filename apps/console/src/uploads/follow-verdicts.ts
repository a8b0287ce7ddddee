import { hasCode } from '../data/errors';
import type { Store } from '../data/store';
import { connect } from '../shell/session';
import { storedKey } from '../shell/stored-key';
import { awaitsVerdict, type Upload } from './upload';

const POLL_MS = 1000;
/** Files are scanned in order, so past this many with no verdict the rest need not be asked. */
const MOST_UNJUDGED_ASKED = 5;

let following = false;

/** Reads the verdicts of stored files until none is awaited. A call meanwhile does nothing. */
export async function followVerdicts(
  uploads: Store<Upload[]>,
  onVerdict: () => void,
): Promise<void> {
  if (following) return;
  following = true;
  while (uploads.get().some(awaitsVerdict)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    let unjudged = 0;
    for (const upload of uploads.get().filter(awaitsVerdict)) {
      if (document.hidden || unjudged === MOST_UNJUDGED_ASKED) break;
      await readVerdict(upload);
      if (awaitsVerdict(upload)) unjudged += 1;
      else onVerdict();
    }
  }
  following = false;
}

async function readVerdict({ stored }: Upload): Promise<void> {
  const key = storedKey.get();
  if (!key || !stored) return;
  try {
    const path = { id: stored.documentId };
    const { items } = await connect(key).call('GET /v1/documents/{id}/versions', { path });
    stored.version = items.find(({ id }) => id === stored.version?.id);
  } catch (error) {
    // After any other failure, the next round asks again.
    if (hasCode(error, 'not_found')) stored.version = undefined;
  }
}
