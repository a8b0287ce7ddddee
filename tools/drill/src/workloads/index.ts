import { chains } from './chains';
import { deletes } from './deletes';
import { deliveries } from './deliveries';
import { downloads } from './downloads';
import { holds } from './holds';
import { reports } from './reports';
import { rescans } from './rescans';
import { rules } from './rules';
import type { Workload } from './workload';

/** Each is made anew for a drill, so it can keep its own record. */
export const WORKLOADS: (() => Workload)[] = [
  downloads,
  rescans,
  deletes,
  rules,
  deliveries,
  reports,
  chains,
  holds,
];
