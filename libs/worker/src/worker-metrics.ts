import type { Counter, Histogram, Metrics } from '@mailroom/runtime';

export interface WorkerMetrics {
  claims: Counter<'kind' | 'outcome'>;
  attempts: Histogram<'kind' | 'outcome'>;
}

export function createWorkerMetrics(metrics: Metrics): WorkerMetrics {
  return {
    claims: metrics.counter('job_claims_total', "Claims, by SQL's answer.", ['kind', 'outcome']),
    attempts: metrics.seconds('job_attempt', 'Attempts, by how they ended.', ['kind', 'outcome']),
  };
}
