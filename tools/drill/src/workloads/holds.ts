import { setTimeout as delay } from 'node:timers/promises';
import { indexBy, type Breach } from '../checker/history';
import type { Scene } from '../scene';
import type { Workload } from './workload';

const HEAD_START_MS = 10;

interface Race {
  workspaceId: string;
  documentId: string;
  held: boolean;
  deleted: boolean;
}

/** After one upload in 25, a legal hold races a delete on a new document. Exactly one must win. */
export function holds(): Workload {
  const races: Race[] = [];
  return {
    isLight: true,

    async act({ api }, { workspaceId }, random) {
      if (random.below(25) > 0) return;
      const content = Buffer.concat([Buffer.alloc(16), random.bytes(100)]);
      const documentId = await api.create(workspaceId, '/documents?name=held.bin', content);

      const ask = async (method: string, known: number[], body?: object): Promise<number> => {
        await delay(random.below(HEAD_START_MS));
        const { status } = await api.insist(workspaceId, method, `/documents/${documentId}`, body);
        if (known.includes(status)) return status;
        throw new Error(`${method} of ${documentId} was answered ${status} in a race with a hold.`);
      };
      const [hold, deletion] = await Promise.all([
        ask('PATCH', [200, 404], { legalHold: true }),
        // 404 follows a delete whose answer was lost.
        ask('DELETE', [204, 404, 409]),
      ]);
      races.push({ workspaceId, documentId, held: hold === 200, deleted: deletion !== 409 });
    },

    async check(scene) {
      const verdictsOf = indexBy(scene.history.verdicts, ({ documentId }) => documentId);
      const breaches: Breach[] = [];
      for (const race of races) {
        const isClean = verdictsOf(race.documentId)[0]?.status === 'clean';
        const rule = await brokenRule(scene, race, isClean);
        if (rule !== undefined) breaches.push({ promise: 1, rule, subject: race.documentId });
      }
      return breaches;
    },

    seen: () => ({
      'holds that beat a delete': races.filter(({ held }) => held).length,
      'deletes that beat a hold': races.filter(({ deleted }) => deleted).length,
    }),
  };
}

async function brokenRule(
  { api }: Scene,
  { workspaceId, documentId, held, deleted }: Race,
  isClean: boolean,
): Promise<string | undefined> {
  if (held === deleted) return 'a hold and a delete both won, or both lost';
  const path = `/documents/${documentId}`;
  const { status, text } = await api.insist(workspaceId, 'GET', path);
  if (deleted) return status === 404 ? undefined : 'a delete that beat a hold was not carried out';
  if (status !== 200 || !(JSON.parse(text) as { legalHold: boolean }).legalHold) {
    return 'a hold was lost';
  }
  const content = await api.insist(workspaceId, 'GET', `${path}/content`);
  return content.status === (isClean ? 200 : 403) ? undefined : "a held document's bytes are gone";
}
