import type { Destination } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { Intent } from '../../data/use-action';
import { ifMatch, useEditor } from '../../data/use-editor';
import { useSession } from '../../shell/session';
import { ChangedElsewhere } from '../../ui/changed-elsewhere';
import { Select } from '../../ui/choices';
import { Field } from '../../ui/controls';
import { FormDialog } from '../../ui/dialog';
import { revealSecretOf } from './secret-dialog';
import { LABELS, WebhookFields, valuesOf, webhookOf } from './webhook-fields';

const DESTINATION_TYPES = { webhook: 'Webhook', 'workspace-store': 'Workspace store' };

const TYPE_HINTS = {
  webhook: 'Gets a signed request from a rule, or when a report is ready.',
  'workspace-store': 'Keeps reports in Mailroom, to be downloaded. Nothing is sent.',
};

interface DestinationDialogProps {
  /** Without one, it adds a destination. */
  editing?: Destination;
  onlyWebhook?: boolean;
  onSaved?: (destination: Destination) => void;
  onClose: () => void;
}

export function DestinationDialog(props: DestinationDialogProps): ReactNode {
  const { editing, onlyWebhook, onSaved, onClose } = props;
  const { client } = useSession();
  const [type, setType] = useState(editing?.type ?? 'webhook');
  const path = { id: editing?.id ?? 'new' };
  const editor = useEditor({
    saved: editing,
    valuesOf,
    read: () => client.call('GET /v1/destinations/{id}', { path }),
  });

  async function save(intent: Intent): Promise<void> {
    const saving = editor.save((values, base) => {
      const body = { name: values.name.trim(), ...(type === 'webhook' && webhookOf(values)) };
      return base
        ? client.call('PATCH /v1/destinations/{id}', {
            path,
            headers: ifMatch(base),
            body,
            ...intent,
          })
        : client.call('POST /v1/destinations', { body: { ...body, type }, ...intent });
    });
    const saved = await revealSecretOf(saving);
    onSaved?.(saved);
  }

  // In a portal, because it may be opened from a form, and forms cannot nest.
  return createPortal(
    <FormDialog
      title={editing ? 'Edit destination' : 'New destination'}
      submit="Save destination"
      done="The destination is saved."
      dirty={editor.dirty}
      labels={LABELS}
      subject={`destination ${path.id}`}
      onSubmit={(_, intent) => save(intent)}
      onClose={onClose}
    >
      <Field label={LABELS.name}>
        <input
          required
          maxLength={200}
          value={editor.values.name}
          onChange={({ target }) => editor.edit({ name: target.value })}
        />
      </Field>
      {!editing && !onlyWebhook && (
        <Field label="Type" hint={TYPE_HINTS[type]}>
          <Select options={DESTINATION_TYPES} value={type} onChange={setType} />
        </Field>
      )}
      {type === 'webhook' && (
        <WebhookFields
          values={editor.values}
          edit={editor.edit}
          hasSecret={editing !== undefined}
        />
      )}
      <ChangedElsewhere
        editor={editor}
        labels={LABELS}
        show={{ idempotent: (safe) => (safe ? 'Yes' : 'No') }}
      />
    </FormDialog>,
    document.body,
  );
}
