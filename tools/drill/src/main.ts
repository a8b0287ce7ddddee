import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeError } from '@mailroom/runtime';
import { runDrill } from './drill';
import { USAGE, readArguments } from './plan';
import { formatReport } from './report';

async function main(): Promise<number> {
  const { plan, json, help } = readArguments(process.argv.slice(2));
  if (help) {
    console.log(USAGE);
    return 0;
  }

  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort(new Error('Interrupted.'));
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);

  const folder = mkdtempSync(join(tmpdir(), 'mailroom-drill-'));
  let keepFolder = true;
  try {
    const report = await runDrill(plan, folder, interruption.signal, console.error);
    console.log(json ? JSON.stringify(report) : formatReport(report));
    const isBroken = report.breaches.length > 0;
    keepFolder = isBroken || report.surprises > 0;
    return isBroken ? 1 : 0;
  } finally {
    if (keepFolder && !interruption.signal.aborted) console.error(`The logs are in ${folder}`);
    else rmSync(folder, { recursive: true });
  }
}

main().then(
  (code) => process.stdout.write('', () => process.exit(code)),
  (error: unknown) => {
    console.error(`drill: ${describeError(error)}`);
    process.exit(2);
  },
);
