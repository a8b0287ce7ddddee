import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeError } from '@mailroom/runtime';
import { runDrill } from './drill';
import { USAGE, readArguments } from './plan';
import { exitCodeOf, formatReport } from './report';

function say(progress: string): void {
  console.error(`${process.uptime().toFixed(0).padStart(5)} s  ${progress}`);
}

async function main(): Promise<number> {
  const { plan, keep, json, help } = readArguments(process.argv.slice(2));
  if (help) {
    console.log(USAGE);
    return 0;
  }

  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort(new Error('Interrupted.'));
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);

  const folder = mkdtempSync(join(tmpdir(), 'mailroom-drill-'));
  if (keep) say(`The logs are in ${folder}`);
  let keepFolder = true;
  try {
    const report = await runDrill(plan, folder, interruption.signal, say);
    writeFileSync(join(folder, 'report.json'), JSON.stringify(report));
    console.log(json ? JSON.stringify(report) : formatReport(report));
    const code = exitCodeOf(report);
    keepFolder = code !== 0 || report.surprises > 0;
    return code;
  } finally {
    if (keep || (keepFolder && !interruption.signal.aborted)) say(`The logs are in ${folder}`);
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
