import { Database } from '@mailroom/database';
import { Client } from '../client';
import type { Arena } from '../contenders/contender';
import { localStackOf, withContender } from '../contenders/with-contender';
import { turnsOf, type Plan } from '../plan';
import { smallSamples } from '../samples';
import type { Note } from '../series';
import { timed, until } from '../timing';
import { underLoad } from './speed';

const SHORT = 100;
const EVERY_WORKSPACE = `SET LOCAL search_path = mailroom; SELECT enter_all_workspaces();`;

// New versions of the first workspace's clean files: real scans, without minutes of uploading.
// Those that earlier turns dropped are queued again, which is quicker still.
const plantBacklog = (jobs: number): string => `${EVERY_WORKSPACE}
  DO $$ DECLARE v_blobs blob[]; v_blob blob; v_document document; v_revived integer; BEGIN
    UPDATE job SET status = 'queued', finished_at = NULL
    WHERE id IN (SELECT id FROM job WHERE status = 'cancelled' LIMIT ${jobs});
    GET DIAGNOSTICS v_revived = ROW_COUNT;
    PERFORM hint_work('scan');
    v_blobs := ARRAY(SELECT b FROM blob b WHERE found_malicious_at IS NULL
      AND workspace_id = (SELECT workspace_id FROM document ORDER BY created_at LIMIT 1));
    FOR n IN 1..${jobs} - v_revived LOOP
      v_blob := v_blobs[1 + n % cardinality(v_blobs)];
      UPDATE document SET current_version = current_version + 1 WHERE id = v_blob.document_id
      RETURNING * INTO v_document;
      PERFORM add_pending_version(v_document, 'upload', v_blob.id, NULL, gen_random_uuid(), NULL);
    END LOOP;
    -- As if each had a document of its own.
    UPDATE job SET low_priority = false WHERE status = 'queued' AND low_priority;
  END $$`;

const DROP_BACKLOG = `${EVERY_WORKSPACE}
  UPDATE job SET status = 'cancelled', finished_at = now() WHERE status = 'queued'`;

export function measureFairness(plan: Plan, arena: Arena, note: Note): Promise<void> {
  return withContender('mailroom', arena, async (stack) => {
    const { ownerUrl, otherKey } = localStackOf(stack);
    await underLoad(stack.client, smallSamples(plan.warmUpCount, plan.fileBytes), plan.clients);
    const other = new Client({ url: stack.api.url, key: otherKey }, arena.signal);
    const owner = await Database.connect(ownerUrl);

    try {
      for (const length of turnsOf(['behindShort', 'behindLong'] as const, plan)) {
        const samples = smallSamples(1, plan.fileBytes);
        const jobs = length === 'behindShort' ? SHORT : plan.backlogJobs;
        await owner.transaction((query) => query(plantBacklog(jobs)));
        await until('running scans', async () => (await runningJobs(owner)) > 0, arena.signal);
        note(length, await timed(() => underLoad(other, samples, 1)));

        await owner.transaction((query) => query(DROP_BACKLOG));
        await until('an idle worker', async () => (await runningJobs(owner)) === 0, arena.signal);
      }
    } finally {
      other.close();
      await owner.close();
    }
  });
}

function runningJobs(owner: Database): Promise<number> {
  return owner.transaction(async (query) => {
    await query('SELECT mailroom.enter_all_workspaces()');
    return (await query(`SELECT 1 FROM mailroom.job WHERE status = 'running'`)).length;
  });
}
