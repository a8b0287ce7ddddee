import { setImmediate as nextTurn } from 'node:timers/promises';
import { normalized } from '@mailroom/runtime';
import { RE2JS, RE2JSSyntaxException } from 're2js';

// RE2 takes time in proportion to program times text. Bounding both bounds one turn of the loop.
const MAX_PROGRAM_SIZE = 400;
const WINDOW = 4000;
const MAX_MATCH_LENGTH = 1000;
/** For all the patterns of one event. */
const SEARCH_LIMIT_MS = 5000;

export type Search =
  { outcome: 'found'; value: string } | { outcome: 'no_match' | 'match_too_long' | 'time_limit' };

const compile = (pattern: string): RE2JS => RE2JS.compile(pattern, RE2JS.MULTILINE);

export function patternFlaw(pattern: string): string | undefined {
  try {
    const program = compile(pattern);
    if (program.groupCount() === 0) return 'needs a group, in parentheses, around the value';
    return program.programSize() > MAX_PROGRAM_SIZE
      ? 'is too complex; use + or * in place of large counts'
      : undefined;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    return `is not valid RE2, which has no lookaround or backreferences (${error.message})`;
  }
}

/** One version's text, searched in short turns, so that leases and other requests go on. */
export class TextSearch {
  private folded: string | undefined;

  constructor(
    private readonly text: string,
    private readonly signal: AbortSignal,
    private leftMs = SEARCH_LIMIT_MS,
  ) {}

  /** In any case, and wherever a line happens to break. */
  contains(phrase: string): boolean {
    return (this.folded ??= fold(this.text)).includes(fold(phrase));
  }

  /** The first group of the first match. */
  async capture(pattern: string): Promise<Search> {
    let program: RE2JS | undefined;
    for (let start = 0; start < this.text.length; start += WINDOW) {
      if (this.leftMs <= 0) return { outcome: 'time_limit' };
      await nextTurn();
      this.signal.throwIfAborted();

      const startedAt = performance.now();
      // Compiling can cost more than searching, so it counts against the limit too.
      program ??= compile(pattern);
      const search = this.captureFrom(start, program);
      this.leftMs -= performance.now() - startedAt;
      if (search) return search;
    }
    return { outcome: 'no_match' };
  }

  /** Finds a match that begins in this window. The margins keep ^, $ and \b true to the text. */
  private captureFrom(start: number, program: RE2JS): Search | undefined {
    const before = Math.min(start, 1);
    const matcher = program.matcher(
      this.text.slice(start - before, start + WINDOW + MAX_MATCH_LENGTH + 1),
    );
    if (!matcher.find(before) || matcher.start() >= before + WINDOW) return undefined;
    if (matcher.end() - matcher.start() > MAX_MATCH_LENGTH) return { outcome: 'match_too_long' };

    const value = matcher.group(1)?.trim();
    return value ? { outcome: 'found', value } : { outcome: 'no_match' };
  }
}

const fold = (text: string): string => normalized(text, 'NFKC').toLowerCase().replace(/\s+/g, ' ');
