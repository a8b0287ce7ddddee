import type { RetentionPolicy } from '@mailroom/client';
import { useState, type ReactNode } from 'react';
import { useRead } from '../data/use-resource';
import { useSession } from '../shell/session';
import { Field } from '../ui/controls';
import { Card } from '../ui/layout';
import { Loaded } from '../ui/states';
import { ExpiryWarning } from './expiry-warning';
import { shortened } from './old-enough';
import { PolicyForm, usePolicyEditor } from './policy-form';

const MAX_DAYS = 36_500;

const LABELS = { days: 'Days to keep a document', blockedDays: 'Days to keep a blocked document' };

const HINTS = {
  days: 'From its latest upload. Leave it empty to keep documents for ever.',
  blockedDays: 'From the verdict that refused its last file. The earlier of the two times applies.',
};

/** Empty for no limit. */
type Values = Record<keyof RetentionPolicy, string>;

function valuesOf({ days, blockedDays }: RetentionPolicy): Values {
  return { days: String(days ?? ''), blockedDays: String(blockedDays ?? '') };
}

function policyOf({ days, blockedDays }: Values): RetentionPolicy {
  return {
    days: days ? Number(days) : null,
    blockedDays: blockedDays ? Number(blockedDays) : null,
  };
}

export function RetentionPage(): ReactNode {
  const policy = useRead('GET /v1/retention-policy', {}, Infinity);
  return <Loaded resource={policy}>{(saved) => <RetentionForm saved={saved} />}</Loaded>;
}

function RetentionForm({ saved }: { saved: RetentionPolicy }): ReactNode {
  const { client } = useSession();
  const editor = usePolicyEditor({
    name: 'retention policy',
    submit: 'Save retention',
    labels: LABELS,
    saved,
    valuesOf,
    policyOf,
    read: () => client.call('GET /v1/retention-policy'),
    write: (body) => client.call('PATCH /v1/retention-policy', { body }),
  });
  const [asking, setAsking] = useState(false);
  // A save stops at any change made elsewhere, so it can shorten no time but these.
  const shorter = shortened(editor.base, policyOf(editor.values));
  const isShorter = shorter.days !== null || shorter.blockedDays !== null;

  return (
    <>
      <PolicyForm
        label="Retention"
        editor={editor}
        note="Before a shorter time is saved, you are shown what it would delete."
        onSubmit={isShorter ? () => setAsking(true) : editor.savePolicy}
      >
        <Card title="How long documents are kept">
          <div className="columns">
            {(['days', 'blockedDays'] as const).map((name) => (
              <Field key={name} label={LABELS[name]} hint={HINTS[name]}>
                <input
                  type="number"
                  min={1}
                  max={MAX_DAYS}
                  placeholder="No limit"
                  value={editor.values[name]}
                  onChange={({ target }) => editor.edit({ [name]: target.value })}
                />
              </Field>
            ))}
          </div>
          <p className="muted follows">
            A document on legal hold is kept whatever its age. One with an expiry date of its own
            follows that date.
          </p>
        </Card>
      </PolicyForm>
      {asking && (
        <ExpiryWarning
          shorter={shorter}
          onConfirm={editor.savePolicy}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
