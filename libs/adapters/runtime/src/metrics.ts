import { Counter, Gauge, Histogram, Registry, collectDefaultMetrics } from 'prom-client';
import type { Health } from './health';

const SECONDS_BUCKETS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600];

/** One process's Prometheus metrics. Label values must come from small, closed sets. */
export class Metrics {
  readonly registry = new Registry();

  includeProcessMetrics(app: string, health: Health): void {
    // Each sample of the event loop wakes a process that is otherwise idle.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 2000 });
    this.gauge('app_info', 'Always 1. It names the app.', ['name']).set({ name: app }, 1);

    const down = this.gauge('dependency_down', '1 while the app waits for it.', ['dependency']);
    health.onChange(() => {
      down.reset();
      for (const dependency of health.readiness().waitingFor) down.set({ dependency }, 1);
    });
  }

  counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
    return new Counter({ name: `mailroom_${name}`, help, labelNames, registers: [this.registry] });
  }

  /** `collect` runs before each scrape, which waits for it and fails with it. */
  gauge<Label extends string>(
    name: string,
    help: string,
    labelNames: Label[],
    collect?: () => Promise<void>,
  ): Gauge<Label> {
    const registers = [this.registry];
    return new Gauge({ name: `mailroom_${name}`, help, labelNames, collect, registers });
  }

  seconds<Label extends string>(
    name: string,
    help: string,
    labelNames: Label[],
    buckets = SECONDS_BUCKETS,
  ): Histogram<Label> {
    return new Histogram({
      name: `mailroom_${name}_seconds`,
      help,
      labelNames,
      buckets,
      registers: [this.registry],
    });
  }
}
