import { useId, useLayoutEffect, useRef, type ReactNode } from 'react';
import { useAction } from '../data/use-action';
import { Icon } from './icon';
import { ErrorMessage } from './states';

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser traps focus in it, and gives focus back. */
export function Dialog({ title, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>('input, select, textarea')?.focus();
    return () => element?.close();
  }, []);

  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={({ target, currentTarget }) => {
        if (target === currentTarget && !currentTarget.open) onClose();
      }}
    >
      <header>
        <h2 id={id}>{title}</h2>
        <button type="button" className="quiet" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </header>
      <div className="stack">{children}</div>
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  submit: string;
  danger?: boolean;
  /** If it rejects, the dialog stays open and says why. */
  onSubmit: (form: FormData) => Promise<unknown>;
  done?: string;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, onClose, submit, danger, onSubmit, done, children } = props;
  const { run, busy, error } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          const form = new FormData(event.currentTarget);
          void run(() => onSubmit(form), done).then((worked) => {
            if (worked) onClose();
          });
        }}
      >
        {children}
        <ErrorMessage error={error} />
        <footer className="row">
          <button type="button" onClick={onClose}>
            Go back
          </button>
          <button className={danger ? 'danger' : 'primary'} aria-disabled={busy}>
            {submit}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
