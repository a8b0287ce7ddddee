import { describeError } from '@mailroom/runtime';
import { CHECKS, type CheckCode } from './checks';

export const MAX_SAMPLES = 5;

export type Sample = Record<string, string>;

export interface Finding {
  code: CheckCode;
  summary: string;
  count: number;
  /** Null where storage does not say. */
  oldestSeconds: number | null;
  samples: Sample[];
  action: string;
}

/** What one pass has found so far, in bounded memory. */
export class Findings {
  /** The steps that could not be done. With any, an absent finding proves nothing. */
  readonly errors: { step: string; message: string }[] = [];
  private readonly byCode = new Map<CheckCode, Finding>();

  get items(): Finding[] {
    return [...this.byCode.values()];
  }

  count(code: CheckCode): number {
    return this.byCode.get(code)?.count ?? 0;
  }

  add(code: CheckCode, count: number, ageSeconds: number | null, samples: Sample[]): void {
    const known = this.byCode.get(code);
    this.byCode.set(code, {
      code,
      ...CHECKS[code],
      count: this.count(code) + count,
      oldestSeconds:
        ageSeconds === null ? null : Math.max(Math.round(ageSeconds), known?.oldestSeconds ?? 0),
      samples: [...(known?.samples ?? []), ...samples].slice(0, MAX_SAMPLES),
    });
  }

  /** A step that fails is recorded, and keeps no other from running. */
  async attempt<Result>(step: string, run: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await run();
    } catch (error) {
      this.errors.push({ step, message: describeError(error) });
      return undefined;
    }
  }
}
