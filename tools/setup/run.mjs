import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from './checkout.mjs';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs one set-up step. Its output goes to standard error, since standard output is the command's. */
export async function run(step, command, args, env = process.env) {
  console.error(`${step}…`);
  // In a group of its own, so that a signal can reach everything that the step has started.
  const child = spawn(command, args, { cwd: ROOT, env, stdio: ['ignore', 2, 2], detached: true });
  let interrupted = false;
  const interrupt = (signal) => {
    interrupted = true;
    process.kill(-child.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const [code] = await once(child, 'exit');
  for (const signal of SIGNALS) process.off(signal, interrupt);

  if (interrupted) throw new Error(`${step} was interrupted.`);
  if (code !== 0) throw new Error(`${step} failed. The cause is above.`);
}
