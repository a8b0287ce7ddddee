import type { Explanation, Mailroom } from '@mailroom/client';

/** A document's explanation with its whole timeline. The last page has the newest diagnosis. */
export async function readStory(
  client: Mailroom,
  id: string,
  signal: AbortSignal,
): Promise<Explanation> {
  const timeline: Explanation['timeline'] = [];
  for (let cursor: string | undefined; ;) {
    const input = { path: { id }, query: { cursor }, signal };
    const page: Explanation = await client.call('GET /v1/documents/{id}/explain', input);
    timeline.push(...page.timeline);
    if (page.nextCursor === null) return { ...page, timeline };
    cursor = page.nextCursor;
  }
}
