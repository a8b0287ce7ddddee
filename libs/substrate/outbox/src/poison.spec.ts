import { Storage } from '@mailroom/storage';
import { useSystems } from '@mailroom/testing';
import fc from 'fast-check';
import { parseMessage } from './message';
import { moveToPoison, poisonCopies } from './poison';

const restore = (copies) =>
  copies[0].startsWith('{"messageId"')
    ? Buffer.concat(
        copies
          .map((copy) => JSON.parse(copy))
          .sort((a, b) => a.part - b.part)
          .map(({ base64 }) => Buffer.from(base64, 'base64')),
      ).toString()
    : copies[0];

describe('on a real queue', () => {
  const systems = useSystems();

  test.each([
    ['plain text', 'not json <&> "quoted"', 1],
    ['a number', '007', 1],
    ['spaces', '  padded  ', 1],
    ['the largest body', 'x'.repeat(64 * 1024), 1],
    ['the largest body of markup', '<"&'.repeat(21_845), 2],
  ])('the poison copy of %s keeps every byte', async (_, body, parts) => {
    const system = await systems.install();
    const storage = new Storage(system.settings('scan-worker'));
    await system.queue('mailroom-scan').sendMessage(body);
    const [message] = await storage.queue('mailroom-scan').receive(1, 60);

    await moveToPoison(message, storage.queue('mailroom-scan-poison'));

    const copies = await system.peek('mailroom-scan-poison');
    expect([copies.length, restore(copies) === body]).toEqual([parts, true]);
    expect(await system.depth('mailroom-scan')).toBe(0);
  });
});

test('any body is copied in a form that XML can carry, and can be restored', () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'binary-ascii' })),
      (body) => {
        const copies = poisonCopies({ id: 'id', body });
        expect(restore(copies)).toBe(body);
        expect(copies.join('').replace(/[\t\u007f-\u009f]/g, '')).not.toMatch(/\p{Cc}/u);
      },
    ),
    { seed: 1 },
  );
});

test('only a whole message of version 1 is believed', () => {
  const id = '00000000-0000-4000-8000-00000000000a';
  const message = { v: 1, eventId: id, eventType: 'a.b', workspaceId: id, backgroundJobId: id };
  const flaws = [
    { v: 2 },
    { v: '1' },
    { eventId: 'x' },
    { workspaceId: [id] },
    { backgroundJobId: null },
    { eventType: 'a\0' },
  ];

  expect(
    parseMessage(JSON.stringify({ ...message, workspaceId: id.toUpperCase(), status: 'clean' })),
  ).toEqual(message);
  for (const body of [
    '',
    'null',
    '[]',
    '{',
    ...flaws.map((flaw) => JSON.stringify({ ...message, ...flaw })),
  ]) {
    expect(parseMessage(body)).toBeUndefined();
  }
});
