import { Parts } from './parts';
import { Scratch } from './test-files/scratch';

const scratch = new Scratch();
afterAll(() => scratch.remove());

it('one limit holds for all the parts, and stops a part that has no end', async () => {
  const parts = new Parts(() => scratch.newPath(), 100);
  let made = 0;
  function* endless() {
    for (;;) yield Buffer.alloc(10, made++);
  }
  await parts.write([Buffer.alloc(60)]);
  await expect(parts.write(endless())).rejects.toMatchObject({ reason: 'limits_exceeded' });
  expect(made).toBe(5);
});
