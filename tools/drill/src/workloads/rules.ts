import { indexBy, type Breach, type Upload } from '../checker/history';
import type { Scene } from '../scene';
import type { Workload } from './workload';

const CLEAN = 'document_version.clean';
const TEXT = 'document_version.text_extracted';
const RULES = [
  { name: 'Drill: tag', trigger: CLEAN, steps: [{ type: 'add_tag', tag: 'cleared' }] },
  {
    name: 'Drill: read',
    trigger: TEXT,
    steps: [{ type: 'set_field', field: 'file', pattern: '^(drill-file-\\d+\\.txt)$' }],
  },
];

interface Run {
  automationName: string;
  versionNumber: number;
}

/** Two rules whose jobs race on every document. A clean upload ends with its text and both runs. */
export function rules(): Workload {
  return {
    async prepare({ stack, api }) {
      for (const { id } of stack.workspaces) {
        for (const rule of RULES) await api.create(id, '/automations', rule);
      }
    },

    async check(scene) {
      const { uploads, verdicts, jobChanges } = scene.history;
      const verdictsOf = indexBy(verdicts, ({ documentId }) => documentId);
      const changesOf = indexBy(jobChanges, ({ documentId }) => documentId);
      const ruled = scene.stack.workspaces.map(({ id }) => id);

      const breaches: Breach[] = [];
      for (const upload of uploads.filter(({ workspaceId }) => ruled.includes(workspaceId))) {
        const { documentId, deleteAskedAt } = upload;
        const first = verdictsOf(documentId).find(({ number }) => number === 1);
        if (deleteAskedAt !== undefined || first?.status !== 'clean') continue;
        const operatorCalled = changesOf(documentId).some(
          ({ kind, to }) => ['ocr', 'automation'].includes(kind) && to === 'needs_attention',
        );
        breaches.push(...(await inspect(scene, upload, operatorCalled)));
      }
      return breaches;
    },
  };
}

async function inspect(
  { api }: Scene,
  { workspaceId, documentId, file }: Upload,
  operatorCalled: boolean,
): Promise<Breach[]> {
  const read = async (path: string): Promise<string> =>
    (await api.insist(workspaceId, 'GET', path)).text;
  const { items } = JSON.parse(await read(`/automation-runs?documentId=${documentId}`)) as {
    items: Run[];
  };
  const counts = RULES.map(
    ({ name }) =>
      items.filter((run) => run.automationName === name && run.versionNumber === 1).length,
  );
  const breach = (promise: Breach['promise'], rule: string): Breach[] => [
    { promise, rule, subject: documentId },
  ];
  if (counts.some((count) => count > 1)) return breach(3, 'a rule ran twice for one event');
  if (operatorCalled) return [];

  if (!(await read(`/documents/${documentId}/versions/1/text`)).includes(file)) {
    return breach(1, 'a clean upload has no text');
  }
  if (counts.includes(0)) return breach(1, 'a rule did not run');
  const { tags, fields } = JSON.parse(await read(`/documents/${documentId}`)) as {
    tags: string[];
    fields: { file?: string };
  };
  return tags.includes('cleared') && fields.file === file
    ? []
    : breach(1, "a rule's edit was lost");
}
