import type { Destination } from '@mailroom/client';
import { useRef, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { useSession } from '../../shell/session';
import { Select } from '../../ui/choices';
import { Field } from '../../ui/controls';
import { FormDialog } from '../../ui/dialog';
import { formText } from '../../ui/form-text';
import { SecretDialog } from './secret-dialog';
import { WebhookFields, webhookOf } from './webhook-fields';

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
  const [secret, setSecret] = useState<string>();
  const secretFollows = useRef(false);

  async function save(form: FormData): Promise<void> {
    const fields = { name: formText(form, 'name'), ...(type === 'webhook' && webhookOf(form)) };
    const saved = editing
      ? await client.call('PATCH /v1/destinations/{id}', {
          path: { id: editing.id },
          headers: { 'If-Match': `"${editing.revision}"` },
          body: fields,
        })
      : await client.call('POST /v1/destinations', { body: { ...fields, type } });
    secretFollows.current = saved.secret !== undefined;
    setSecret(saved.secret);
    onSaved?.(saved);
  }

  // In a portal, because it may be opened from a form, and forms cannot nest.
  return createPortal(
    secret === undefined ? (
      <FormDialog
        title={editing ? 'Edit destination' : 'New destination'}
        submit="Save destination"
        done="The destination is saved."
        onSubmit={save}
        onClose={() => {
          if (!secretFollows.current) onClose();
        }}
      >
        <Field label="Name">
          <input name="name" required maxLength={200} defaultValue={editing?.name} />
        </Field>
        {!editing && !onlyWebhook && (
          <Field label="Type" hint={TYPE_HINTS[type]}>
            <Select<typeof type> options={DESTINATION_TYPES} value={type} onChange={setType} />
          </Field>
        )}
        {type === 'webhook' && <WebhookFields editing={editing} />}
      </FormDialog>
    ) : (
      <SecretDialog secret={secret} onClose={onClose} />
    ),
    document.body,
  );
}
