import { CLEAN, TEXT_EXTRACTED, type Request } from './request';

/** The least authority that the worker's facts and output call for. */
export function manifestOf({ kind, app, facts, output }: Request): object {
  const [content, text] = [facts.includes(CLEAN), facts.includes(TEXT_EXTRACTED)];
  const file = output === 'file';
  return {
    app,
    roles: [
      // A worker on blocked versions alone needs it to end its jobs. The gate gives it nothing.
      ...(content || !text ? ['mailroom_content_worker'] : []),
      ...(text ? ['mailroom_text_worker'] : []),
    ],
    containers: { ...(content && { uploads: ['read'] }), ...(file && { [kind]: ['write'] }) },
    kinds: [{ kind, subscribesTo: facts, ...(file && { output }), timeLimitSeconds: 300 }],
  };
}
