import { normalized } from '@mailroom/runtime/unicode';
import { RE2JS, RE2JSSyntaxException } from 're2js';

// RE2 takes time in proportion to program times text. Bounding both bounds the time between checks.
const MAX_PROGRAM_SIZE = 400;
const WINDOW = 4000;
const MAX_MATCH_LENGTH = 1000;
/** The automaton of a larger program can take longer to build than the search that it would spare. */
const MAX_SCREENED_PROGRAM_SIZE = 100;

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

export function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** One version's text. A search blocks its process, so only a matcher process makes one. */
export class TextSearch {
  private folded: string | undefined;

  constructor(private readonly text: string) {}

  /** In any case, and wherever a line happens to break. */
  contains(phrase: string): boolean {
    return (this.folded ??= fold(this.text)).includes(fold(phrase));
  }

  /** The first group of the first match, unless it takes more processor time than this to find. */
  capture(pattern: string, limitMs: number): Search {
    const endsAt = processorMs() + limitMs;
    const program = compile(pattern);
    for (let start = 0; start < this.text.length; start += WINDOW) {
      if (processorMs() >= endsAt) return { outcome: 'time_limit' };
      const search = this.captureFrom(start, program);
      if (search) return search;
    }
    return { outcome: 'no_match' };
  }

  /** Finds a match that begins in this window. The margins keep ^, $ and \b true to the text. */
  private captureFrom(start: number, program: RE2JS): Search | undefined {
    const before = Math.min(start, 1);
    const window = this.text.slice(start - before, start + WINDOW + MAX_MATCH_LENGTH + 1);
    // Asking whether there is a match is several times faster than asking where.
    if (program.programSize() <= MAX_SCREENED_PROGRAM_SIZE && !program.test(window))
      return undefined;

    const matcher = program.matcher(window);
    if (!matcher.find(before) || matcher.start() >= before + WINDOW) return undefined;
    if (matcher.end() - matcher.start() > MAX_MATCH_LENGTH) return { outcome: 'match_too_long' };

    const value = matcher.group(1)?.trim();
    return value ? { outcome: 'found', value } : { outcome: 'no_match' };
  }
}

const fold = (text: string): string => normalized(text, 'NFKC').toLowerCase().replace(/\s+/g, ' ');
