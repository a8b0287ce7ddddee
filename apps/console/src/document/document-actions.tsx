import { hasVerdict, type Document, type DocumentPatch } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { CLASSIFICATIONS } from '../documents/classifications';
import { DownloadButton } from '../documents/download-button';
import { navigate } from '../shell/route';
import { useSession } from '../shell/session';
import { ActionButton, Field } from '../ui/controls';
import { FormDialog } from '../ui/dialog';
import { formText } from '../ui/form-text';

export function DocumentActions({ document }: { document: Document }): ReactNode {
  const { client, isAdmin } = useSession();
  // As it was when the form opened, so that a change made meanwhile is noticed, and not undone.
  const [edited, setEdited] = useState<Document>();
  const path = { id: document.id };
  const canRescan = hasVerdict(document) && document.currentVersion.securityStatus !== 'malicious';

  const remove = async (): Promise<void> => {
    await client.call('DELETE /v1/documents/{id}', { path });
    navigate('#/documents', { replace: true });
  };

  return (
    <>
      <button type="button" onClick={() => setEdited(document)}>
        Edit
      </button>
      {edited && <EditDialog document={edited} onClose={() => setEdited(undefined)} />}
      {isAdmin && canRescan && (
        <ActionButton
          run={() => client.call('POST /v1/documents/{id}/rescan', { path })}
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
            body: 'Every version is purged, with its text and outputs. This cannot be undone.',
            submit: 'Delete the document',
          }}
        >
          Delete
        </ActionButton>
      )}
      <DownloadButton document={document} />
    </>
  );
}

function EditDialog({ document, onClose }: { document: Document; onClose: () => void }): ReactNode {
  const { client, isAdmin } = useSession();
  const save = (form: FormData): Promise<unknown> => {
    const body: DocumentPatch = {
      name: formText(form, 'name'),
      tags: formText(form, 'tags')
        .split('\n')
        .map((tag) => tag.trim())
        .filter(Boolean),
      classification: (form.get('classification') ?? undefined) as DocumentPatch['classification'],
    };
    const headers = { 'If-Match': `"${document.revision}"` };
    return client.call('PATCH /v1/documents/{id}', { path: { id: document.id }, headers, body });
  };

  return (
    <FormDialog title="Edit document" submit="Save" done="Saved." onSubmit={save} onClose={onClose}>
      <Field label="Name">
        <input name="name" required defaultValue={document.name} />
      </Field>
      <Field label="Tags" hint="One on each line.">
        <textarea name="tags" rows={3} defaultValue={document.tags.join('\n')} />
      </Field>
      {isAdmin && (
        <Field label="Classification">
          <select name="classification" defaultValue={document.classification}>
            {Object.keys(CLASSIFICATIONS).map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        </Field>
      )}
    </FormDialog>
  );
}
