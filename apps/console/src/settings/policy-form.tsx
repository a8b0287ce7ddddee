import { MailroomError } from '@mailroom/client';
import { hashKey } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useAction } from '../data/use-action';
import { useEditor, type Editor } from '../data/use-editor';
import { ChangedElsewhere } from '../ui/changed-elsewhere';
import { ErrorMessage } from '../ui/states';

interface PolicyOptions<Policy, Values> {
  /** As in "The upload policy is saved." */
  name: string;
  /** The label of the button that saves. */
  submit: string;
  labels: Record<keyof Values, string>;
  saved: Policy;
  valuesOf: (policy: Policy) => Values;
  policyOf: (values: Values) => Policy;
  read: () => Promise<Policy>;
  write: (patch: Partial<Policy>) => Promise<Policy>;
}

interface PolicyEditor<Policy, Values> extends Editor<Policy, Values> {
  submit: string;
  labels: Record<keyof Values, string>;
  savePolicy: () => void;
  busy: boolean;
  error: unknown;
}

/**
 * A policy has no revision. So it is read just before it is saved, to find a change made elsewhere,
 * and only the fields that differ are sent.
 */
export function usePolicyEditor<Policy extends object, Values extends object>(
  options: PolicyOptions<Policy, Values>,
): PolicyEditor<Policy, Values> {
  const { name, submit, labels, policyOf, read, write } = options;
  const editor = useEditor(options);
  const { run, busy, error } = useAction({ name: submit, subject: name, labels });

  async function send(values: Values, base: Policy): Promise<Policy> {
    const current = await read();
    const patch = changes(current, policyOf(values));
    // As after a lost answer.
    if (isEmpty(patch)) return current;
    if (isEmpty(changes(base, current))) return write(patch);
    throw new MailroomError('revision_mismatch', 'The policy has changed.');
  }
  const savePolicy = (): void =>
    void run(async () => editor.settle(await editor.save(send)), `The ${name} is saved.`);
  return { ...editor, submit, labels, savePolicy, busy, error };
}

interface PolicyFormProps<Policy, Values> {
  label: string;
  editor: PolicyEditor<Policy, Values>;
  /** What saving does, beside the button. */
  note: string;
  onSubmit: () => void;
  children: ReactNode;
}

export function PolicyForm<Policy, Values>(props: PolicyFormProps<Policy, Values>): ReactNode {
  const { label, editor, note, onSubmit, children } = props;
  return (
    <form
      className="stack policy"
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
      <ChangedElsewhere editor={editor} labels={editor.labels} />
      <ErrorMessage error={editor.error} labels={editor.labels} />
      <div className="row spread">
        <small>
          {editor.dirty && <strong>Not saved yet. </strong>}
          {note}
        </small>
        <button className="primary" aria-disabled={editor.busy}>
          {editor.submit}
        </button>
      </div>
    </form>
  );
}

const isEmpty = (patch: object): boolean => Object.keys(patch).length === 0;

function changes<Policy extends object>(before: Policy, after: Policy): Partial<Policy> {
  const differing = Object.entries(after).filter(
    ([name, value]) => hashKey([value]) !== hashKey([before[name as keyof Policy]]),
  );
  return Object.fromEntries(differing) as Partial<Policy>;
}
