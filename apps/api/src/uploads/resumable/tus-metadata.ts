import { isUuid } from '@mailroom/database';
import { canonical, nameValidator, type UploadDetails } from '@mailroom/documents';
import { decodeBytes } from '../../http/client-text';
import { validated } from '../../http/input';
import { parseJsonObject } from '../../http/json';
import { Problem } from '../../http/problem';
import type { Links } from '../../links/link-signer';
import { UploadMetadata, metadataRefused } from '../upload-request';

const PAIR = /^([!-~]+)(?: +([A-Za-z\d+/]*)={0,2})?$/;
const LABELS = ['externalId', 'tags', 'fields'];

/** What Upload-Metadata says of the document. Other keys are ignored: upload widgets add their own. */
export function detailsOf(header: string | null, link?: Links['upload']): UploadDetails {
  const given = parsePairs(header ?? '');
  if (link && [...LABELS, 'documentId'].some((key) => given.has(key))) throw metadataRefused();

  const documentId = given.get('documentId')?.toLowerCase() ?? null;
  if (documentId !== null && !isUuid(documentId)) {
    throw new Problem('invalid_id', 'The metadata documentId must be a UUID.');
  }
  const name = given.get('filename') ?? given.get('name');
  if (name === undefined && documentId === null) {
    throw new Problem('invalid_name', 'Name the file with `filename` in Upload-Metadata.');
  }
  const flaw = name === undefined ? undefined : nameValidator(name);
  if (flaw) throw new Problem('invalid_name', `filename ${flaw}.`);

  const labels = {
    externalId: given.get('externalId'),
    tags: json(given, 'tags'),
    fields: json(given, 'fields'),
  };
  const metadata = validated(UploadMetadata, labels, 'Upload-Metadata');
  return {
    documentId,
    name: name === undefined ? null : canonical(name),
    externalId: link?.externalId ?? (metadata.externalId && canonical(metadata.externalId)),
    ...metadata.labels(),
  };
}

function json(given: Map<string, string>, key: string): unknown {
  const text = given.get(key);
  if (text === undefined) return undefined;
  return parseJsonObject(`{"value": ${text}}`, `The metadata ${key}`).value;
}

function parsePairs(header: string): Map<string, string> {
  const pairs = new Map<string, string>();
  for (const pair of header.split(',').filter((text) => text.trim() !== '')) {
    const [, key, value = ''] = PAIR.exec(pair.trim()) ?? [];
    if (key === undefined || pairs.has(key)) {
      throw new Problem(
        'invalid_request',
        'Upload-Metadata must list each key once, with a space and its value in base64.',
      );
    }
    pairs.set(key, decodeBytes(Buffer.from(value, 'base64').toString('latin1')));
  }
  return pairs;
}
