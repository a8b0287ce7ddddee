import { describeError } from '@mailroom/runtime';
import type { Plan } from './plan';

const UPLOADS_PER_MISHAP = 1000;

/**
 * Steps of the drill that threw. Any one fails the drill, but a long drill goes on past a few, so
 * that the rest of its evidence is not lost.
 */
export class Mishaps {
  readonly messages: string[] = [];
  private readonly failure = new AbortController();
  private readonly limit: number;

  constructor(
    plan: Plan,
    private readonly say: (progress: string) => void,
  ) {
    this.limit = Math.ceil(plan.uploads / UPLOADS_PER_MISHAP);
  }

  /** Aborts when there have been too many to go on. */
  get signal(): AbortSignal {
    return this.failure.signal;
  }

  async survive<Result>(step: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      if (this.signal.aborted) return undefined;
      const message = `${step}: ${describeError(error)}`;
      this.say(message);
      this.messages.push(message);
      if (this.messages.length >= this.limit) this.failure.abort(error);
      return undefined;
    }
  }
}
