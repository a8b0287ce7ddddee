import { MailroomError, type TextPage } from '@mailroom/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { isLasting } from '../data/errors';
import { IDLE_MS, type Resource } from '../data/use-resource';
import { isOpen } from '../jobs/job';
import { useSession } from '../shell/session';
import type { OpenDocument } from './read-document';

export type Output<Value> =
  | { state: 'ready'; value: Value }
  | { state: 'pending' }
  | { state: 'unavailable'; reason: string };

/**
 * What a kind made of the open bytes. Each read of it enters the audit trail, so unlike other data it
 * is read again only when another job of that kind has ended.
 */
export function useOutput<Value>(
  { document, served, jobs }: OpenDocument,
  kind: string,
  read: (path: { id: string; number: number }, signal: AbortSignal) => Promise<Value>,
): Resource<Output<Value>> {
  const own = jobs.filter((job) => job.kind === kind);
  const lastEnded = own.findLast((job) => !isOpen(job))?.id;
  const path = { id: document.id, number: served.number };
  const { data, error } = useQuery({
    queryKey: ['output', document.id, served.sha256, kind, lastEnded],
    queryFn: ({ signal }) =>
      read(path, signal).then((value): Output<Value> => ({ state: 'ready', value }), whyMissing),
    placeholderData: keepPreviousData,
    staleTime: ({ state }) => (state.data?.state === 'ready' ? 'static' : 0),
    refetchInterval: ({ state }) => {
      if (state.error !== null) return !isLasting(state.error) && IDLE_MS;
      // The end of its own job changes the key.
      return state.data?.state === 'pending' && !own.some(isOpen) && IDLE_MS;
    },
  });
  return error === null ? { data } : { error };
}

function whyMissing(error: unknown): Output<never> {
  if (!(error instanceof MailroomError)) throw error;
  if (['text_pending', 'output_pending'].includes(error.code)) return { state: 'pending' };
  if (!['text_unavailable', 'output_unavailable'].includes(error.code)) throw error;
  return { state: 'unavailable', reason: error.reason ?? 'not_scheduled' };
}

export function useText(open: OpenDocument): Resource<Output<TextPage[]>> {
  const { client } = useSession();
  return useOutput(open, 'ocr', async (path, signal) => {
    const text = await client.call('GET /v1/documents/{id}/versions/{number}/text', {
      path,
      signal,
    });
    return text.pages;
  });
}
