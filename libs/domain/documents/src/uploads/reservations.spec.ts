import { UploadReservations } from './reservations';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('spare rows serve a trickle of uploads, but only while most of their lease is left', async () => {
  const reservations = new UploadReservations({
    call: async () => Array.from({ length: 64 }, (_, blobId) => ({ blobId })),
  });

  const agesMs = [];
  while (agesMs.length < 8) {
    const { askedAt } = await reservations.take('workspace');
    agesMs.push(performance.now() - askedAt);
    await jest.advanceTimersByTimeAsync(600);
  }

  expect(agesMs).toEqual([0, 600, 1200, 1800, 2400, 3000, 0, 600]);
});
