import type { Draft } from '../draft';

export const SHOWN_HEADERS = ['From', 'To', 'Cc', 'Bcc', 'Date', 'Subject'] as const;

type Headers = Partial<Record<(typeof SHOWN_HEADERS)[number], string | undefined>>;

export function writeHeaders(draft: Draft, headers: Headers): void {
  for (const name of SHOWN_HEADERS) {
    if (headers[name]) draft.write(`${name}: ${headers[name]}\n`);
  }
}
