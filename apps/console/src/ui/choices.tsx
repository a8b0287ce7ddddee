import type { ComponentProps, ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { useAction } from '../data/use-action';
import { CURSORS } from '../shell/address';
import { Switch } from './controls';
import { visible } from './name';

interface SelectProps<Value extends string> extends Omit<
  ComponentProps<'select'>,
  'value' | 'onChange'
> {
  /** The label of each value. */
  options: Record<NoInfer<Value>, string>;
  value: Value;
  onChange: (value: NoInfer<Value>) => void;
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { options, onChange, ...select } = props;
  return (
    <select {...select} onChange={({ target }) => onChange(target.value as Value)}>
      {Object.entries<string>(options).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

/**
 * A filter that is kept in the address, and the control that changes it. Its value is one of the
 * keys of `options`, by default the first. A change takes the page's lists back to their first page.
 */
export function useChoice<Value extends string>(
  name: string,
  label: string,
  options: Record<Value, string>,
): [value: Value, control: ReactNode] {
  const [query, setQuery] = useSearchParams();
  const values = Object.keys(options) as [Value, ...Value[]];
  const value = values.find((one) => one === query.get(name)) ?? values[0];
  const choose = (chosen: Value): void => {
    const kept = [...query].filter(([key]) => key !== name && !key.endsWith(CURSORS));
    setQuery(chosen === values[0] ? kept : [...kept, [name, chosen]], { replace: true });
  };
  const control = <Select aria-label={label} options={options} value={value} onChange={choose} />;
  return [value, control];
}

interface SavedSwitchProps {
  /** For screen readers, and with `labelled` for everyone. */
  name: string;
  labelled?: boolean;
  on: boolean;
  disabled?: boolean;
  /** What it changes, such as `rule ID`. Changes to one subject are sent in order. */
  subject: string;
  save: (on: boolean) => Promise<unknown>;
}

/** It moves only once the API has agreed, so it never shows a state that was not saved. */
export function SavedSwitch({
  name,
  labelled,
  subject,
  save,
  ...state
}: SavedSwitchProps): ReactNode {
  const { run, busy } = useAction({ name, subject, announceFailure: true });
  return (
    <Switch
      {...state}
      saving={busy}
      label={<span className={labelled ? undefined : 'unseen'}>{visible(name)}</span>}
      onChange={(on) => void run(() => save(on), `${name}: ${on ? 'on' : 'off'}.`)}
    />
  );
}

/** A radio button or a checkbox, with what follows from choosing it. */
export function Option(props: ComponentProps<'input'> & { hint?: string }): ReactNode {
  const { children, hint, ...input } = props;
  return (
    <label className="option">
      <input {...input} />
      <span>
        {children}
        {hint && <small className="detail">{hint}</small>}
      </span>
    </label>
  );
}
