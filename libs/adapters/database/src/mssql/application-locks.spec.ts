import { join } from 'node:path';
import { readScripts } from '../scripts';

// A batch limits its waits with LOCK_TIMEOUT. sp_getapplock heeds that only when it is given no limit
// of its own, and then reports a timeout by its return value alone.
test("no routine outwaits a batch's limit for an application lock, or goes on without the lock", async () => {
  const scripts = await readScripts(join(__dirname, '../../../../../migrations/mssql'));
  const calls = scripts
    .filter(({ type }) => type === 'routine')
    .flatMap(({ name, sql }) =>
      [...sql.matchAll(/EXEC (?:(@\w+) = )?sys\.sp_getapplock[^;]*/g)].map(([call, result]) => ({
        name,
        waitsForever: call.includes('-1'),
        isChecked: new RegExp(`IF ${result} (<|>=) 0`).test(sql),
      })),
    );

  expect(calls.map(({ name }) => name)).toContain('lock_request_key');
  expect(calls.filter(({ waitsForever, isChecked }) => waitsForever || !isChecked)).toEqual([]);
});
