// The program that MatcherPool starts. All work whose cost a rule or a text sets is done here.
import { globFlaw, matchesGlob } from './glob';
import { TextSearch, patternFlaw, processorMs } from './text-search';

let search = new TextSearch('');

const operations = {
  globFlaw,
  patternFlaw,
  matchesGlob,
  load: (text: string): void => void (search = new TextSearch(text)),
  contains: (phrase: string) => search.contains(phrase),
  capture: (pattern: string, limitMs: number) => search.capture(pattern, limitMs),
};

export type Operations = typeof operations;

export interface Question {
  operation: keyof Operations;
  values: unknown[];
}

export interface Answer {
  result: unknown;
  spentMs: number;
}

process.on('message', ({ operation, values }: Question) => {
  const startedAt = processorMs();
  const result = (operations[operation] as (...values: unknown[]) => unknown)(...values);
  process.send?.({ result, spentMs: processorMs() - startedAt } satisfies Answer);
});

// A signal to the whole group must not cut its app's drain short. It ends when the channel closes.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
