import type { Destination, DestinationPatch } from '@mailroom/client';
import type { ReactNode } from 'react';
import { Option } from '../../ui/choices';
import { Field } from '../../ui/controls';
import { formText } from '../../ui/form-text';

export function webhookOf(form: FormData): DestinationPatch {
  return {
    url: formText(form, 'url'),
    checkUrl: formText(form, 'checkUrl') || null,
    idempotent: formText(form, 'idempotent') === 'true',
    ...(form.has('rotateSecret') && { rotateSecret: true }),
    ...(form.has('endOldSecret') && { keepOldSecretSeconds: 0 }),
  };
}

export function WebhookFields({ editing }: { editing?: Destination }): ReactNode {
  return (
    <>
      <Field label="Address">
        <input
          name="url"
          type="url"
          required
          placeholder="https://"
          defaultValue={editing?.url ?? ''}
        />
      </Field>
      <fieldset>
        <legend>Is it safe to send it the same delivery twice?</legend>
        <Option
          type="radio"
          name="idempotent"
          value="true"
          required
          defaultChecked={editing?.idempotent === true}
          hint="If no answer comes, Mailroom sends it again."
        >
          Yes, it ignores an id that it has handled
        </Option>
        <Option
          type="radio"
          name="idempotent"
          value="false"
          defaultChecked={editing?.idempotent === false}
          hint="If no answer comes, Mailroom holds it for you to decide."
        >
          No, or I do not know
        </Option>
      </fieldset>
      <Field
        label="Check address"
        hint="Optional. Where Mailroom can ask whether a delivery arrived."
      >
        <input
          name="checkUrl"
          type="url"
          placeholder="https://"
          defaultValue={editing?.checkUrl ?? ''}
        />
      </Field>
      {editing && (
        <>
          <Option
            type="checkbox"
            name="rotateSecret"
            hint="For 24 hours, requests are signed with the old one too."
          >
            Replace the signing secret
          </Option>
          <Option
            type="checkbox"
            name="endOldSecret"
            hint="For a secret that has leaked. A receiver that has only the old one will refuse requests."
          >
            End the old secret at once
          </Option>
        </>
      )}
    </>
  );
}
