import type { ReactNode } from 'react';
import { href } from '../shell/route';

/** Each leads to the documents that have it. */
export function Tags({ tags, most = Infinity }: { tags: string[]; most?: number }): ReactNode {
  return (
    <>
      {tags.slice(0, most).map((tag) => (
        <a key={tag} className="tag" href={href('/documents', { tag })}>
          <bdi>{tag}</bdi>
        </a>
      ))}
      {tags.length > most && <small>+{tags.length - most}</small>}
    </>
  );
}
