import type { Breach, Upload } from '../checker/history';
import type { Random } from '../random';
import type { Scene } from '../scene';

/** What users of one feature do during a drill, and what must be true of it afterwards. */
export interface Workload {
  /** Given to every app. */
  settings?: Record<string, string>;
  /** It starts no sandbox and needs no rule, so it also follows some plain uploads. */
  isLight?: true;
  /** Runs once the apps are ready, before the first upload. */
  prepare?(scene: Scene): Promise<void>;
  /** Runs after each upload, while faults strike. */
  act?(scene: Scene, upload: Upload, random: Random): Promise<void>;
  /** Runs when every job has ended. The history is complete, and the apps still answer. */
  check?(scene: Scene): Breach[] | Promise<Breach[]>;
  /** Counts for the report, by a plain name. */
  seen?(): Record<string, number>;
  /** Runs however the drill ends. */
  close?(): Promise<void>;
}
