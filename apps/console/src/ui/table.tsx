import type { ReactNode } from 'react';

interface TableProps<Item> {
  label: string;
  items: Item[];
  /** By heading. The first names the row. On a phone each row becomes a block. */
  columns: Record<string, (item: Item) => ReactNode>;
  keyOf: (item: Item) => string;
}

/** The heading of a column named `Actions` is only for screen readers. */
export function Table<Item>({ label, items, columns, keyOf }: TableProps<Item>): ReactNode {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} scope="col">
              <span className={heading === 'Actions' ? 'unseen' : undefined}>{heading}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((item) => (
          <tr key={keyOf(item)}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading} data-label={heading}>
                {cell(item)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
