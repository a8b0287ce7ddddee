import type { MatcherChild } from './matcher-child';
import type { Operations } from './matcher-process';
import type { Search } from './text-search';

/** One workspace's use of a matcher process. It asks for the process only when it needs one. */
export class Matcher {
  /** The processor time of its answers so far, which a busy machine does not stretch. */
  spentMs = 0;
  private loadedText: string | undefined;

  constructor(
    private readonly child: () => MatcherChild,
    private readonly signal: AbortSignal,
  ) {}

  globFlaw(glob: string): Promise<string | undefined> {
    return this.ask('globFlaw', glob);
  }

  patternFlaw(pattern: string): Promise<string | undefined> {
    return this.ask('patternFlaw', pattern);
  }

  matchesGlob(glob: string, text: string): Promise<boolean> {
    return this.ask('matchesGlob', glob, text);
  }

  async contains(text: string, phrase: string): Promise<boolean> {
    await this.load(text);
    return this.ask('contains', phrase);
  }

  async capture(text: string, pattern: string, limitMs: number): Promise<Search> {
    await this.load(text);
    return this.ask('capture', pattern, limitMs);
  }

  private async load(text: string): Promise<void> {
    if (text !== this.loadedText) await this.ask('load', text);
    this.loadedText = text;
  }

  private async ask<Name extends keyof Operations>(
    operation: Name,
    ...values: Parameters<Operations[Name]>
  ): Promise<ReturnType<Operations[Name]>> {
    const { result, spentMs } = await this.child().ask({ operation, values }, this.signal);
    this.spentMs += spentMs;
    return result as ReturnType<Operations[Name]>;
  }
}
