import type { Row } from '../tables';
import type { TestSystem } from '../test-system';

/** How a job ended. An output is JSON as it would be served, or a file's `{ contentType, bytes }`. */
export type Outcome =
  | { outcome: 'succeeded'; output: unknown }
  | { outcome: 'skipped'; reason: string }
  | { outcome: 'failed'; category: string };

export async function storedOutcome(system: TestSystem, job: Row): Promise<Outcome> {
  if (job.status !== 'succeeded') {
    return { outcome: 'failed', category: String(job.last_error_category) };
  }
  // A handler with its own `commit` leaves none.
  const where = { version_id: job.version_id, kind: job.kind };
  const [{ body, skip_reason: reason } = {}] = await system.tables.rows('job_output', where);
  if (typeof reason === 'string') return { outcome: 'skipped', reason };
  return { outcome: 'succeeded', output: typeof body === 'string' ? JSON.parse(body) : null };
}
