import type { Row, TestSystem } from '@mailroom/testing';
import { insert } from './upgrade/plant';

/** No event can be changed, so each is replaced by an older copy. */
export async function backdateEvents(system: TestSystem, where: Row, time: string): Promise<void> {
  for (const { id, ...event } of await system.tables.rows('event', where)) {
    await system.owner.transaction(async (query) => {
      await query(system.server.setContext('background', 'on'));
      await query(`DELETE FROM mailroom.event WHERE id = ${system.server.placeholder(0)}`, [id]);
    });
    await insert(system, { event: { ...event, occurred_at: time } });
  }
}
