import { MatcherPool } from './matcher-pool';

const NEVER = new AbortController().signal;
// Searching this takes minutes.
const endless = (matcher) =>
  matcher.capture('ab'.repeat(20_000_000), '([ab]*a[ab]{350}\\d)', Infinity);

test("a workspace's slow pattern holds up its own work alone, and ends with its abort", async () => {
  const pool = new MatcherPool(2);
  const stop = new AbortController();
  const ended = [];
  const glob = (workspace) =>
    pool
      .use(workspace, NEVER, (matcher) => matcher.matchesGlob('*.pdf', 'a.PDF'))
      .finally(() => ended.push(workspace));

  const slow = pool.use('slow', stop.signal, endless);
  const behindIt = glob('slow');
  expect([await glob('a'), await glob('b')]).toEqual([true, true]);
  expect(ended).toEqual(['a', 'b']);

  stop.abort(new Error('stop'));
  await expect(slow).rejects.toThrow('stop');
  expect(await behindIt).toBe(true);
});

test('when every process is taken, workspaces take turns', async () => {
  const pool = new MatcherPool(1);
  const order = [];

  await Promise.all(
    [...'aaabbc'].map((name) => pool.use(name, NEVER, async () => order.push(name))),
  );

  expect(order.join('')).toBe('abcaba');
});

test('a process that dies fails its question, and the next gets a new one', async () => {
  const pool = new MatcherPool(1);
  const capture = (text, pattern) =>
    pool.use('a', NEVER, (matcher) => matcher.capture(text, pattern, Infinity));

  await expect(capture('one', '(')).rejects.toThrow('The matcher process ended');

  expect(await capture('two', '(.+)')).toEqual({ outcome: 'found', value: 'two' });
});
