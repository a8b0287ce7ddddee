import { hasVerdict } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { DownloadButton } from '../documents/download-button';
import { useMoveOn } from '../shell/address';
import { asLeft } from '../shell/place';
import { useSession } from '../shell/session';
import { ActionButton } from '../ui/controls';
import { EditDialog } from './edit-dialog';
import type { DocumentState } from './read-document';

export function DocumentActions({
  document,
  served,
}: Pick<DocumentState, 'document' | 'served'>): ReactNode {
  const { client, isAdmin } = useSession();
  const [editing, setEditing] = useState(false);
  const moveOn = useMoveOn();
  const path = { id: document.id };
  const canRescan = hasVerdict(document) && document.currentVersion.securityStatus !== 'malicious';

  const remove = async (): Promise<void> => {
    await client.call('DELETE /v1/documents/{id}', { path });
    moveOn(asLeft('/documents'), { replace: true });
  };

  return (
    <>
      <button type="button" onClick={() => setEditing(true)}>
        Edit
      </button>
      {editing && <EditDialog document={document} onClose={() => setEditing(false)} />}
      {isAdmin && canRescan && (
        <ActionButton
          run={(intent) => client.call('POST /v1/documents/{id}/rescan', { path, ...intent })}
          done="The same bytes are being scanned again, as a new version."
        >
          Rescan
        </ActionButton>
      )}
      {isAdmin && (
        <ActionButton
          run={remove}
          done="The document is deleted."
          confirm={{
            title: 'Delete this document?',
            body: 'Every version is purged, with its text, its outputs and the documents made from it. This cannot be undone.',
            submit: 'Delete the document',
          }}
        >
          Delete
        </ActionButton>
      )}
      {served && <DownloadButton document={document} version={served} />}
    </>
  );
}
