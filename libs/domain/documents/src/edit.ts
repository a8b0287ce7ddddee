import { wordsOf, type Database } from '@mailroom/database';
import { MAX_FIELDS_BYTES, mergePatch } from './fields';
import { findDocument } from './reads';
import { documentRoutines } from './routines';
import {
  fieldsOf,
  tagsOf,
  type Classification,
  type DocumentKey,
  type DocumentSummary,
  type Fields,
} from './rows';

export const MAX_TAGS = 100;
// Each lost race means that another edit was stored, so this many in a row is a flood.
const MAX_RACES = 100;

/** A merge patch (RFC 7396): what is absent stays, and null resets. */
export interface DocumentPatch {
  name?: string;
  classification?: Classification | null;
  tags?: string[] | null;
  fields?: Fields | null;
  expiresAt?: Date | null;
  legalHold?: boolean;
}

type EditOutcome =
  | { outcome: 'done'; document: DocumentSummary }
  | { outcome: 'not_found' | 'stale' | 'fields_too_large' | 'contended' };

/** Applies the patch to the latest revision, if `accepts` agrees to that revision. */
export async function editDocument(
  database: Database,
  key: DocumentKey,
  patch: DocumentPatch,
  accepts: (revision: number) => boolean,
): Promise<EditOutcome> {
  for (let races = 0; races < MAX_RACES; races += 1) {
    const document = await findDocument(database, key);
    if (document === undefined) return { outcome: 'not_found' };
    if (!accepts(document.revision)) return { outcome: 'stale' };

    const { name, classification, fields, revision } = document;
    const before = { name, classification, tags: tagsOf(document), fields };
    const after = {
      name: patch.name ?? name,
      classification:
        patch.classification === undefined ? classification : (patch.classification ?? 'Internal'),
      tags: patch.tags === undefined ? before.tags : (patch.tags ?? []),
      fields:
        patch.fields === undefined
          ? fields
          : JSON.stringify(mergePatch(fieldsOf(document), patch.fields) ?? {}),
    };
    const ownExpiresAt = patch.expiresAt === undefined ? document.ownExpiresAt : patch.expiresAt;
    const legalHold = patch.legalHold ?? document.legalHold;
    const isRelabelled = JSON.stringify(after) !== JSON.stringify(before);
    const isRedated = ownExpiresAt?.getTime() !== document.ownExpiresAt?.getTime();
    if (!isRelabelled && !isRedated && legalHold === document.legalHold)
      return { outcome: 'done', document };
    if (Buffer.byteLength(after.fields) > MAX_FIELDS_BYTES) return { outcome: 'fields_too_large' };

    const { outcome, updatedAt, expiresAt } = await database.callOne(documentRoutines.update, {
      ...after,
      workspaceId: key.workspaceId,
      documentId: key.id,
      revision,
      words: wordsOf(after.name),
      isRelabelled,
      ownExpiresAt,
      legalHold,
    });
    if (outcome === 'not_found') return { outcome };
    if (outcome === 'overtaken') continue;

    // Not read again: a release or a date may have left it expired.
    const edited = {
      ...document,
      ...after,
      tags: JSON.stringify(after.tags),
      revision: revision + 1,
      updatedAt: updatedAt ?? document.updatedAt,
      expiresAt,
      ownExpiresAt,
      legalHold,
    };
    return { outcome: 'done', document: edited };
  }
  return { outcome: 'contended' };
}
