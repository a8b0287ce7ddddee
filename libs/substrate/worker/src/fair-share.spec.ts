import { FairShare } from './fair-share';

const job = (workspaceId, lane = workspaceId, kind = 'delivery') => ({
  workspaceId,
  lane,
  kind,
  lowPriority: false,
});

function shareWith(...jobs) {
  const share = new FairShare(8);
  for (const each of jobs) share.enter(each);
  return share;
}
const slow = (count) => Array.from({ length: count }, () => job('A', 'dead receiver'));

test('anyone may have a slot while more than a quarter are free', () => {
  expect(shareWith(...slow(5)).restrictionOn('delivery')).toBeUndefined();
});

test("the next is kept from a busy lane, but not from its workspace's other lanes and kinds", () => {
  expect(shareWith(...slow(6)).restrictionOn('delivery').skipped).toEqual(['dead receiver']);
  expect(shareWith(...slow(6)).restrictionOn('automation').skipped).toEqual([]);
});

test('the last is kept for a workspace with nothing running', () => {
  expect(shareWith(...slow(6), job('A', 'other')).restrictionOn('automation').skipped).toEqual([
    'A',
  ]);
});

test('a single slot is kept from nobody', () => {
  expect(new FairShare(1).restrictionOn('scan')).toBeUndefined();
});
