import type { TextPage } from '@mailroom/client';
import { useMemo, useState, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { Select } from '../../ui/choices';
import { findMatches } from '../../documents/matches';
import type { OpenDocument } from '../read-document';
import { useText } from '../use-output';
import { FindControl, PageControl } from './controls';
import { PicturePane } from './picture-pane';
import { TextPane } from './text-pane';
import { usePicture } from './use-picture';
import './reader.css';

const ZOOMS = { '1.0': 'Fit width', '1.5': '150%', '2.0': '200%', '3.0': '300%' };

const pagesWith = (pages: TextPage[], query: string): number[] =>
  pages
    .filter(({ text }) => findMatches(text, query, { most: 1 }).length > 0)
    .map(({ number }) => number);

/** The file beside its text, a page at a time. The address holds the page and the words to mark. */
export function Reader({ open }: { open: OpenDocument }): ReactNode {
  const [address, setAddress] = useSearchParams();
  const [zoom, setZoom] = useState<keyof typeof ZOOMS>('1.0');
  const picture = usePicture(open);
  const text = useText(open);
  const textPages = text.data?.state === 'ready' ? text.data.value : undefined;

  const query = address.get('q') ?? '';
  const found = useMemo(() => textPages && pagesWith(textPages, query), [textPages, query]);
  const pages = Math.max(picture?.file?.pages ?? 1, textPages?.at(-1)?.number ?? 1);
  const asked = Math.trunc(Number(address.get('page'))) || (found?.[0] ?? 1);
  const page = Math.min(Math.max(asked, 1), pages);

  const go = (to: number, q = query): void => {
    const others = [...address].filter(([name]) => name !== 'page' && name !== 'q');
    const next = new URLSearchParams([...others, ['page', String(to)]]);
    if (q) next.set('q', q);
    setAddress(next, { replace: true });
  };
  // Enter again moves on to the next page that has the words.
  const find = (words: string): void => {
    const matching = pagesWith(textPages ?? [], words);
    const from = words === query ? page + 1 : page;
    go(matching.find((number) => number >= from) ?? matching[0] ?? page, words);
  };

  return (
    <section className="card reader" aria-label="Reader">
      <header>
        {!picture && <h2>Text</h2>}
        {pages > 1 && <PageControl page={page} pages={pages} onTurn={go} />}
        {picture && <Select aria-label="Zoom" options={ZOOMS} value={zoom} onChange={setZoom} />}
        <FindControl query={query} page={page} found={found} onFind={find} onTurn={go} />
      </header>
      <div className={picture ? 'panes both' : 'panes'}>
        {picture && (
          <PicturePane
            picture={picture}
            size={open.served.size}
            view={{ page, query, zoom: Number(zoom) }}
          />
        )}
        <TextPane text={text} page={page} query={query} />
      </div>
    </section>
  );
}
