import fc from 'fast-check';
import { BY_CREATION, pageOf } from './paging';

async function turn(cursor, rows = []) {
  let after;
  const list = async (page) => {
    after = page.after;
    return { rows, more: true };
  };
  const { nextCursor } = await pageOf({ cursor }, BY_CREATION, list, (row) => row);
  return { after, nextCursor };
}

it('a cursor is safe in a URL, and brings back exactly the last position', async () => {
  const createdAt = fc.date({ min: new Date(0), max: new Date('2200'), noInvalidDate: true });
  await fc.assert(
    fc.asyncProperty(fc.record({ createdAt, id: fc.uuid() }), async (last) => {
      const { nextCursor } = await turn(undefined, [last]);
      expect(nextCursor).toMatch(/^[\w-]+$/);
      expect((await turn(nextCursor)).after).toEqual(last);
    }),
    { seed: 1 },
  );
});

it('any other text is refused as a cursor, before it can reach SQL', async () => {
  const nearMiss = fc.string().map((id) => Buffer.from(`1 ${id}`).toString('base64url'));
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.string({ minLength: 1 }), nearMiss), async (cursor) => {
      await expect(turn(cursor)).rejects.toMatchObject({ code: 'invalid_cursor' });
    }),
    { seed: 1 },
  );
});
