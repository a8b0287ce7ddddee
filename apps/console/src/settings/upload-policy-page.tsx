import type { UploadPolicy } from '@mailroom/client';
import type { ReactNode } from 'react';
import { useRead } from '../data/use-resource';
import { useSession } from '../shell/session';
import { Option } from '../ui/choices';
import { Field, Switch } from '../ui/controls';
import { Card } from '../ui/layout';
import { Loaded } from '../ui/states';
import { PolicyForm, usePolicyEditor } from './policy-form';

const OFFICE = 'application/vnd.openxmlformats-officedocument';

const COMMON_TYPES = {
  PDFs: ['application/pdf'],
  'Photos and scans': ['image/jpeg', 'image/png', 'image/tiff'],
  'Plain text': ['text/plain'],
  'Word, Excel and PowerPoint': [
    `${OFFICE}.wordprocessingml.document`,
    `${OFFICE}.spreadsheetml.sheet`,
    `${OFFICE}.presentationml.presentation`,
  ],
};

const LABELS = {
  limited: 'Allow only some types',
  allowedTypes: 'Allowed types',
  allowActiveContent: 'Allow macros, scripts and embedded objects',
};

interface Values {
  limited: boolean;
  /** One to a line. */
  allowedTypes: string;
  allowActiveContent: boolean;
}

const typesIn = (text: string): string[] => text.toLowerCase().match(/[^\s,;]+/g) ?? [];

function valuesOf({ allowedTypes, allowActiveContent }: UploadPolicy): Values {
  return {
    limited: allowedTypes !== null,
    allowedTypes: allowedTypes?.join('\n') ?? '',
    allowActiveContent,
  };
}

function policyOf({ limited, allowedTypes, allowActiveContent }: Values): UploadPolicy {
  return { allowedTypes: limited ? typesIn(allowedTypes) : null, allowActiveContent };
}

export function UploadPolicyPage(): ReactNode {
  const policy = useRead('GET /v1/upload-policy', {}, Infinity);
  return <Loaded resource={policy}>{(saved) => <UploadPolicyForm saved={saved} />}</Loaded>;
}

function UploadPolicyForm({ saved }: { saved: UploadPolicy }): ReactNode {
  const { client } = useSession();
  const editor = usePolicyEditor({
    name: 'upload policy',
    submit: 'Save policy',
    labels: LABELS,
    saved,
    valuesOf,
    policyOf,
    read: () => client.call('GET /v1/upload-policy'),
    write: (body) => client.call('PATCH /v1/upload-policy', { body }),
  });
  const { values, edit } = editor;

  return (
    <PolicyForm
      label="Upload policy"
      editor={editor}
      note="It applies to new scans. Stored files keep their verdicts until they are rescanned."
      onSubmit={editor.savePolicy}
    >
      <Card title="File types">
        <div className="stack">
          <Switch
            label={LABELS.limited}
            on={values.limited}
            onChange={(limited) => edit({ limited })}
          />
          <p className="muted">
            {values.limited
              ? 'A file of any other type is rejected. Its bytes tell its type, whatever its name.'
              : 'Every type is allowed.'}
          </p>
          {values.limited && (
            <TypeList
              text={values.allowedTypes}
              onChange={(allowedTypes) => edit({ allowedTypes })}
            />
          )}
        </div>
      </Card>
      <Card title="Active content">
        <Switch
          label={LABELS.allowActiveContent}
          on={values.allowActiveContent}
          onChange={(allowActiveContent) => edit({ allowActiveContent })}
        />
        <p className="muted follows">
          While it is off, a file that holds any is rejected, and one that cannot be examined for
          them stays blocked.
        </p>
      </Card>
    </PolicyForm>
  );
}

interface TypeListProps {
  text: string;
  onChange: (text: string) => void;
}

function TypeList({ text, onChange }: TypeListProps): ReactNode {
  const listed = typesIn(text);
  return (
    <>
      <fieldset>
        <legend>Common types</legend>
        {Object.entries(COMMON_TYPES).map(([name, types]) => (
          <Option
            key={name}
            type="checkbox"
            checked={types.every((type) => listed.includes(type))}
            onChange={({ target }) => {
              const others = listed.filter((type) => !types.includes(type));
              onChange((target.checked ? [...others, ...types] : others).join('\n'));
            }}
          >
            {name}
          </Option>
        ))}
      </fieldset>
      <Field
        label={LABELS.allowedTypes}
        hint="One to a line: a type such as text/csv, or a family such as image/*, which includes SVG."
      >
        <textarea
          required
          rows={6}
          spellCheck={false}
          autoCapitalize="off"
          value={text}
          onChange={({ target }) => onChange(target.value)}
        />
      </Field>
    </>
  );
}
