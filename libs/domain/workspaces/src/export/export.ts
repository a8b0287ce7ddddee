import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { auditRoutines } from '@mailroom/audit';
import type { Database, Page } from '@mailroom/database';
import {
  documentViews,
  fieldsOf,
  listDocuments,
  listVersions,
  passGate,
  tagsOf,
  versionJson,
  type DocumentSummary,
  type GatedVersion,
} from '@mailroom/documents';
import { ConfigurationError } from '@mailroom/runtime';
import { BlobLost, BlobWithheld, type Storage } from '@mailroom/storage';
import type { Workspace } from '../workspaces';
import { exportedName } from './file-name';
import { saveFile } from './save-file';

const limit = 100;

/** Writes a workspace's clean files and its index, holding one page and one chunk at a time. */
export class WorkspaceExport {
  /** What its database must have been connected with. */
  static readonly views = Object.values(documentViews);

  readonly totals = { documents: 0, files: 0, damaged: 0 };

  constructor(
    private readonly database: Database,
    private readonly storage: Storage,
    private readonly folder: string,
  ) {}

  async write(workspace: Workspace): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    if ((await readdir(this.folder)).length > 0) {
      throw new ConfigurationError(`${this.folder} is not empty. Give a new folder.`);
    }
    // An export that broke off has no index.json.
    const index = join(this.folder, 'index.json');
    await pipeline(this.index(workspace), createWriteStream(`${index}.partial`, { mode: 0o600 }));
    await rename(`${index}.partial`, index);
  }

  private async *index({ id, name, externalId }: Workspace): AsyncIterable<string> {
    yield `{"workspace": ${JSON.stringify({ id, name, externalId })}, "documents": [`;
    const documents = everyRow<DocumentSummary>((after) =>
      listDocuments(this.database, id, {}, { limit, after }),
    );
    for await (const document of documents) {
      const entry = JSON.stringify(await this.entry(document));
      yield `${this.totals.documents++ === 0 ? '' : ','}\n${entry}`;
    }
    yield '\n]}\n';
  }

  private async entry(document: DocumentSummary): Promise<object> {
    const { id, externalId, name, classification, createdAt, updatedAt } = document;
    const versions = [] as object[];
    const saved = new Map<string, string>();
    const rows = everyRow<GatedVersion>((last) =>
      listVersions(this.database, document, { limit, after: last?.number }),
    );
    for await (const version of rows) {
      versions.push({
        ...versionJson(version),
        ...(await this.save(document, version.number, saved)),
      });
    }
    const tags = tagsOf(document);
    const fields = fieldsOf(document);
    return { id, externalId, name, classification, tags, fields, createdAt, updatedAt, versions };
  }

  /** `saved` has the document's files by digest: a rescan is another version of the same bytes. */
  private async save(
    document: DocumentSummary,
    number: number,
    saved: Map<string, string>,
  ): Promise<{ file: string | null; omitted: string | null }> {
    const gate = await passGate(this.database, document, number);
    if (gate.outcome !== 'open') return { file: null, omitted: gate.outcome };

    const file = saved.get(gate.sha256) ?? `${document.id}/${exportedName(number, gate.name)}`;
    if (saved.has(gate.sha256)) return { file, omitted: null };
    await this.database.call(auditRoutines.recordDownload, {
      workspaceId: document.workspaceId,
      documentId: document.id,
      versionId: gate.version.id,
      part: 'export',
      outputKind: null,
      subjectId: null,
      isRange: false,
    });
    try {
      await saveFile(this.storage, gate, join(this.folder, file));
    } catch (error) {
      if (!(error instanceof BlobLost || error instanceof BlobWithheld)) throw error;
      this.totals.damaged++;
      return { file: null, omitted: error.reason };
    }
    saved.set(gate.sha256, file);
    this.totals.files++;
    return { file, omitted: null };
  }
}

async function* everyRow<Row>(list: (last?: Row) => Promise<Page<Row>>): AsyncIterable<Row> {
  for (let page = await list(); ; page = await list(page.rows.at(-1))) {
    yield* page.rows;
    if (!page.more) return;
  }
}
