interface Backoff {
  firstMs: number;
  capMs: number;
}

/**
 * The delay after the given number of failures in a row: doubling, capped, and with up to a quarter
 * taken off at random, so that work which failed together does not return together.
 */
export function backoffMs(failures: number, rule: Backoff, random = Math.random): number {
  const ceiling = Math.min(rule.firstMs * 2 ** (failures - 1), rule.capMs);
  return Math.ceil(ceiling * (1 - random() / 4));
}
