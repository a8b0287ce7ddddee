import type { ComponentProps, ReactNode } from 'react';
import { Select } from '../../ui/choices';
import { Field } from '../../ui/controls';
import type { Literal } from './literal';

interface TextFieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  hint?: ReactNode;
  onChange: (text: string) => void;
}

/** For text that is matched exactly, and so must not be corrected. Required unless it says not. */
export function TextField({ label, hint, onChange, ...input }: TextFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <input
        required
        spellCheck={false}
        autoCapitalize="off"
        {...input}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}

const ORDERED_TYPES = { text: 'Text', number: 'Number' };
const TYPES = { ...ORDERED_TYPES, flag: 'True or false', json: 'JSON' };

interface LiteralFieldsProps {
  literal: Literal;
  /** Offers only the types that have an order. */
  ordered?: boolean;
  onChange: (literal: Literal) => void;
}

export function LiteralFields({ literal, ordered, onChange }: LiteralFieldsProps): ReactNode {
  const { type, text } = literal;
  const setText = (to: string): void => onChange({ type, text: to });
  return (
    <>
      <Field label="Type of value">
        <Select<string>
          options={ordered ? { ...ORDERED_TYPES, [type]: TYPES[type] } : TYPES}
          value={type}
          onChange={(to) =>
            onChange({ type: to as Literal['type'], text: to === 'flag' ? 'true' : text })
          }
        />
      </Field>
      {type === 'flag' ? (
        <Field label="Value">
          <Select options={{ true: 'True', false: 'False' }} value={text} onChange={setText} />
        </Field>
      ) : (
        <TextField
          label="Value"
          type={type === 'number' ? 'number' : 'text'}
          step="any"
          required={type !== 'text'}
          value={text}
          onChange={setText}
        />
      )}
    </>
  );
}

interface QuietButtonProps {
  possible?: boolean;
  onClick: () => void;
  children: ReactNode;
}

/** Not `disabled` when it is impossible, which would drop the keyboard's focus. */
export function QuietButton({ possible = true, onClick, children }: QuietButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="quiet"
      aria-disabled={!possible}
      onClick={possible ? onClick : undefined}
    >
      {children}
    </button>
  );
}
