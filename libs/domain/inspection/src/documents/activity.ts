import { Refusal, isOutOfMemory } from '@mailroom/sandbox/child';

/** `inert` is proven, by parsing the whole file. `active` is seen. All else is `unknown`. */
export type Activity = 'inert' | 'active' | 'unknown';

export type Unpacking = 'unpacked' | 'encrypted' | 'unreadable';

/** The file breaks the rules of its format. */
export class Damaged extends Error {
  override readonly name = 'Damaged';
}

export function worst(...activities: Activity[]): Activity {
  if (activities.includes('active')) return 'active';
  return activities.includes('unknown') ? 'unknown' : 'inert';
}

/** Libraries report bad input with errors of any class, so all but limits and I/O count. */
export function rethrowUnlessDamage(error: unknown): void {
  const isSystemError = typeof error === 'object' && error !== null && 'syscall' in error;
  if (error instanceof Refusal || isOutOfMemory(error) || isSystemError) throw error;
}

export async function unlessDamaged<T>(read: () => T | Promise<T>, otherwise: T): Promise<T> {
  try {
    return await read();
  } catch (error) {
    rethrowUnlessDamage(error);
    return otherwise;
  }
}
