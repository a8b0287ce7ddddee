import { HandlerStuck, runHandler } from './run-handler';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

it('a handler that ignores its signal is a fault, and never a failed attempt', async () => {
  const ending = runHandler({
    kind: { handler: { run: () => new Promise(() => undefined) } },
    lease: { signal: new AbortController().signal },
    interruption: new AbortController().signal,
    timeLimitSeconds: 300,
  }).catch((error) => error);

  await jest.runAllTimersAsync();

  expect(await ending).toBeInstanceOf(HandlerStuck);
});
