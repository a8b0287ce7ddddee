/** What one process held after a full collection, in MB. */
export interface MemorySample {
  /** How many uploads the drill had made. */
  uploads: number;
  /** The heap, and the buffers that it refers to. */
  retained: number;
  resident: number;
}

type Measure = 'retained' | 'resident';

export interface MemoryUse extends Record<Measure, { early: number; late: number }> {
  grew: boolean;
}

/** Compiled code goes on growing for a while, and the allocator keeps much of what is freed. */
const ALLOWED_GROWTH_MB: Record<Measure, number> = { retained: 4, resident: 64 };

/**
 * Compares the second quarter of one process's samples with the last. The first quarter is its
 * warm-up. Each counts by its lowest sample, since work in hand raises some and a leak raises all.
 */
export function judgeMemory(samples: MemorySample[]): MemoryUse | undefined {
  const quarter = Math.floor(samples.length / 4);
  if (quarter === 0) return undefined;
  const compare = (measure: Measure): MemoryUse[Measure] => {
    const values = samples.map((sample) => sample[measure]);
    return {
      early: Math.min(...values.slice(quarter, 2 * quarter)),
      late: Math.min(...values.slice(-quarter)),
    };
  };
  const use = { retained: compare('retained'), resident: compare('resident') };
  const grew = (measure: Measure): boolean =>
    use[measure].late - use[measure].early > ALLOWED_GROWTH_MB[measure];
  return { ...use, grew: grew('retained') || grew('resident') };
}
