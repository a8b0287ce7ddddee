import type { ReactNode } from 'react';
import { formText } from '../../ui/form-text';
import { formatNumber, plural } from '../../ui/format';
import { Icon } from '../../ui/icon';

interface TurnProps {
  label: string;
  to: number | undefined;
  forward?: boolean;
  onTurn: (page: number) => void;
}

function Turn({ label, to, forward, onTurn }: TurnProps): ReactNode {
  return (
    <button
      type="button"
      className={forward ? 'quiet forward' : 'quiet'}
      aria-label={label}
      title={label}
      aria-disabled={to === undefined}
      onClick={() => to !== undefined && onTurn(to)}
    >
      <Icon name="back" />
    </button>
  );
}

interface PageControlProps {
  page: number;
  pages: number;
  onTurn: (page: number) => void;
}

export function PageControl({ page, pages, onTurn }: PageControlProps): ReactNode {
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        onTurn(Number(formText(new FormData(event.currentTarget), 'page')));
      }}
    >
      <Turn label="Previous page" to={page > 1 ? page - 1 : undefined} onTurn={onTurn} />
      <input
        // Not a `key`, which would drop the focus at each turn.
        ref={(input) => {
          if (input === null || input.dataset.page === String(page)) return;
          input.dataset.page = String(page);
          input.value = String(page);
        }}
        name="page"
        type="number"
        aria-label="Go to page"
        required
        min={1}
        max={pages}
      />
      <span className="muted">of {formatNumber(pages)}</span>
      <Turn label="Next page" forward to={page < pages ? page + 1 : undefined} onTurn={onTurn} />
    </form>
  );
}

interface FindControlProps {
  query: string;
  page: number;
  /** The pages that have a match, once the text is here. */
  found: number[] | undefined;
  onFind: (query: string) => void;
  onTurn: (page: number) => void;
}

export function FindControl({ query, page, found, onFind, onTurn }: FindControlProps): ReactNode {
  const account = found?.length ? `On ${plural(found.length, 'page')}` : 'Not in the text';
  return (
    <form
      className="row find"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        onFind(formText(new FormData(event.currentTarget), 'q').trim());
      }}
    >
      <input
        name="q"
        type="search"
        aria-label="Find in this document"
        placeholder="Find in this document"
        maxLength={255}
        defaultValue={query}
        onChange={({ target }) => target.value === '' && onFind('')}
      />
      <small role="status">{query && found && account}</small>
      {found?.some((other) => other !== page) && (
        <>
          <Turn label="Previous match" to={found.findLast((at) => at < page)} onTurn={onTurn} />
          <Turn label="Next match" forward to={found.find((at) => at > page)} onTurn={onTurn} />
        </>
      )}
    </form>
  );
}
