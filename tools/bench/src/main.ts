import { describeError } from '@mailroom/runtime';

// One bundle is both the benchmark and the peers' processes. Each loads only its own part.
async function main([role, ...rest]: string[]): Promise<void> {
  if (role === 'peer') return (await import('./peer/run-peer')).runPeer(rest);
  return (await import('./command')).runCommand(process.argv.slice(2));
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`bench: ${describeError(error)}`);
  process.exit(2);
});
