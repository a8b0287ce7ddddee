/** Aborts on Ctrl-C and its like. A second signal changes nothing: under npm, one Ctrl-C arrives twice. */
export function abortOnInterruption(reason: Error): AbortController {
  const ending = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => ending.abort(reason));
  }
  return ending;
}
