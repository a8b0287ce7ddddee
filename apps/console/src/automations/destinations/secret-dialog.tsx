import { useRef, useState, type ReactNode } from 'react';
import { Field } from '../../ui/controls';
import { Dialog } from '../../ui/dialog';
import { Notice } from '../../ui/states';

export function SecretDialog(props: { secret: string; onClose: () => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [status, setStatus] = useState('');

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(props.secret);
      setStatus('Copied.');
    } catch {
      // A page that is not served over https has no clipboard.
      input.current?.select();
      setStatus('It is selected. Copy it by hand.');
    }
  }

  return (
    <Dialog title="Copy the signing secret" onClose={props.onClose}>
      <Notice tone="warn">
        <strong>It is shown only this once.</strong> If you lose it, edit the destination and
        replace it.
      </Notice>
      <Field label="Signing secret" hint="The receiver verifies each request with it.">
        <input
          ref={input}
          className="secret"
          readOnly
          value={props.secret}
          onFocus={({ target }) => target.select()}
        />
      </Field>
      <footer className="row">
        <small role="status">{status}</small>
        <button type="button" onClick={() => void copy()}>
          Copy
        </button>
        <button type="button" className="primary" onClick={props.onClose}>
          Done
        </button>
      </footer>
    </Dialog>
  );
}
