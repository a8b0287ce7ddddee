import { run } from './set-up';

export default async function tearDown(): Promise<void> {
  await run.afterSqlServer?.();
}
