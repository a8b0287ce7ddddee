import { cloneElement, useId, useState, type ReactElement, type ReactNode } from 'react';
import { describeError } from '../data/errors';
import { useAction } from '../data/use-action';
import { FormDialog } from './dialog';
import { announce } from './status-messages';

interface ActionButtonProps {
  run: () => Promise<unknown>;
  /** Announced when it has worked. */
  done?: string;
  /** Asks first. */
  confirm?: { title: string; body: ReactNode; submit: string };
  className?: string;
  'aria-label'?: string;
  children: ReactNode;
}

export function ActionButton({ run, done, confirm, ...button }: ActionButtonProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const action = useAction((error) => announce(describeError(error), { failed: true }));
  return (
    <>
      {/* Not `disabled`, which would drop the keyboard's focus. */}
      <button
        {...button}
        type="button"
        aria-disabled={action.busy}
        onClick={() => (confirm ? setAsking(true) : void action.run(run, done))}
      />
      {asking && confirm && (
        <FormDialog {...confirm} danger onSubmit={run} done={done} onClose={() => setAsking(false)}>
          <p>{confirm.body}</p>
        </FormDialog>
      )}
    </>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** One input, select or textarea. */
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface SwitchProps {
  label: ReactNode;
  on: boolean;
  onChange: (on: boolean) => void;
  disabled?: boolean;
}

/** A checkbox that also says "On" or "Off" in words. */
export function Switch({ label, on, onChange, disabled }: SwitchProps): ReactNode {
  return (
    <label className="switch">
      <input
        type="checkbox"
        role="switch"
        checked={on}
        disabled={disabled}
        onChange={({ target }) => onChange(target.checked)}
      />
      <b aria-hidden="true">{on ? 'On' : 'Off'}</b>
      <span>{label}</span>
    </label>
  );
}
