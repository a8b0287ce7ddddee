import type { Document, DocumentPatch } from '@mailroom/client';
import type { ReactNode } from 'react';
import { ifMatch, useEditor } from '../data/use-editor';
import { CLASSIFICATIONS } from '../documents/classifications';
import { useSession } from '../shell/session';
import { ChangedElsewhere } from '../ui/changed-elsewhere';
import { Select } from '../ui/choices';
import { Field } from '../ui/controls';
import { FormDialog } from '../ui/dialog';

const LABELS = { name: 'Name', tags: 'Tags', classification: 'Classification' };

interface EditDialogProps {
  document: Document;
  onClose: () => void;
}

export function EditDialog({ document, onClose }: EditDialogProps): ReactNode {
  const { client, isAdmin } = useSession();
  const path = { id: document.id };
  const editor = useEditor({
    saved: document,
    valuesOf: ({ name, tags, classification }) => ({ name, tags: tags.join('\n'), classification }),
    read: () => client.call('GET /v1/documents/{id}', { path }),
  });
  const { values, edit } = editor;
  const save = (): Promise<unknown> =>
    editor.save(({ name, tags, classification }, base) => {
      const body: DocumentPatch = {
        name: name.trim(),
        tags: tags
          .split('\n')
          .map((tag) => tag.trim())
          .filter(Boolean),
        classification: isAdmin ? classification : undefined,
      };
      return client.call('PATCH /v1/documents/{id}', { path, headers: ifMatch(base), body });
    });

  return (
    <FormDialog
      title="Edit document"
      submit="Save"
      done="Saved."
      dirty={editor.dirty}
      labels={LABELS}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={LABELS.name}>
        <input
          required
          value={values.name}
          onChange={({ target }) => edit({ name: target.value })}
        />
      </Field>
      <Field label={LABELS.tags} hint="One on each line.">
        <textarea
          rows={3}
          value={values.tags}
          onChange={({ target }) => edit({ tags: target.value })}
        />
      </Field>
      {isAdmin && (
        <Field label={LABELS.classification}>
          <Select
            options={CLASSIFICATIONS}
            value={values.classification}
            onChange={(classification) => edit({ classification })}
          />
        </Field>
      )}
      <ChangedElsewhere editor={editor} labels={LABELS} />
    </FormDialog>
  );
}
