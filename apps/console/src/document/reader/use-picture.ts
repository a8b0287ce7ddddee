import type { Version } from '@mailroom/client';
import { useEffect, useEffectEvent, useState } from 'react';
import { hasCode } from '../../data/errors';
import { isOpen } from '../../jobs/job';
import { useSession } from '../../shell/session';
import type { OpenDocument } from '../read-document';
import { Undrawable, openInSandbox, type OpenFile } from '../sandbox/open-in-sandbox';

const PDF = 'application/pdf';
const DRAWN = /^application\/pdf$|^image\/(a?png|avif|bmp|gif|jpeg|webp)$/;
/** A larger file is fetched only when the reader asks for it. */
const LARGE_BYTES = 50e6;

/** An SVG is a program as much as a picture, so it is shown as its text. */
const hasPicture = ({ contentType }: Version): boolean =>
  contentType === PDF || (contentType.startsWith('image/') && contentType !== 'image/svg+xml');

export interface Picture {
  /** Whether it is the file itself, or the preview of its first page. */
  source: 'content' | 'preview';
  /** With neither a file nor an error, it is on its way. Null if there is no preview. */
  file?: OpenFile | null;
  error?: unknown;
  isPreviewDue: boolean;
  /** Set while the preview stands in for a large file. */
  openWhole?: () => void;
  retry?: () => void;
}

/** Keeps the file open in a sandbox for as long as the caller is on the page. */
export function usePicture({ document, served, jobs }: OpenDocument): Picture | undefined {
  const { client } = useSession();
  const [isWanted, setWanted] = useState(served.size <= LARGE_BYTES);
  const [tries, setTries] = useState(0);
  const isDrawn = DRAWN.test(served.contentType);
  const source = isDrawn && isWanted ? 'content' : 'preview';

  // Not a dependency of the effect: a rescan serves the same bytes under another number.
  const open = useEffectEvent(async (signal: AbortSignal): Promise<OpenFile | null> => {
    const path = { id: document.id, number: served.number };
    try {
      const response = await (source === 'content'
        ? client.call('GET /v1/documents/{id}/versions/{number}/content', { path, signal })
        : client.call('GET /v1/documents/{id}/versions/{number}/outputs/{kind}', {
            path: { ...path, kind: 'preview' },
            signal,
          }));
      const isPdf = source === 'content' && served.contentType === PDF;
      return await openInSandbox(await response.blob(), isPdf, signal);
    } catch (error) {
      const missing = ['output_pending', 'output_unavailable', 'not_found'] as const;
      if (source === 'preview' && missing.some((code) => hasCode(error, code))) return null;
      throw error;
    }
  });

  const previewJob = jobs.findLast(({ kind }) => kind === 'preview');
  const stage = source === 'preview' && previewJob?.status === 'succeeded' && previewJob.id;
  const attempt = hasPicture(served) && [source, stage, tries].join();
  const [outcome, setOutcome] = useState<Pick<Picture, 'file' | 'error'> & { attempt: string }>();
  useEffect(() => {
    if (!attempt) return undefined;
    const closed = new AbortController();
    open(closed.signal).then(
      (file) => closed.signal.aborted || setOutcome({ attempt, file }),
      (error: unknown) => closed.signal.aborted || setOutcome({ attempt, error }),
    );
    return () => closed.abort();
  }, [attempt]);

  if (!attempt) return undefined;
  const { file, error } = outcome?.attempt === attempt ? outcome : {};
  return {
    source,
    file,
    error,
    isPreviewDue: previewJob !== undefined && isOpen(previewJob),
    openWhole: isDrawn && !isWanted ? () => setWanted(true) : undefined,
    retry: error instanceof Undrawable ? undefined : () => setTries(tries + 1),
  };
}
