import { median } from '../median';

/** Times calls by name, for one turn. */
export class Stopwatch<Call extends string> {
  private readonly times = new Map<Call, number[]>();

  async time<Result>(call: Call, work: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    const result = await work();
    const elapsedMs = performance.now() - start;
    this.times.set(call, [...(this.times.get(call) ?? []), elapsedMs]);
    return result;
  }

  medians(): [call: Call, ms: number][] {
    return [...this.times].map(([call, times]) => [call, median(times)]);
  }
}
