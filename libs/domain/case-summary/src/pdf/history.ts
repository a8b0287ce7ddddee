import type { CaseSummary } from '../summary';
import { engineOf, gateNote, listNote, utc } from '../wording';
import { STYLES, type Cell, type Table } from './sheet';

const { body, detail, code, good, bad } = STYLES;

export function versionTable({ versions, versionCount }: CaseSummary): Table {
  return {
    title: 'Versions',
    note: listNote(versions, versionCount),
    widths: [34, 163, 302],
    headings: ['No.', 'Verdict', 'File and SHA-256'],
    rows: versions.map((version): Cell[] => [
      [[String(version.number), body]],
      [
        status(version.securityStatus, version.reason),
        [gateNote(version), { ...detail, color: bad.color }],
        [version.signature, detail],
        [version.scannedAt && utc(version.scannedAt), detail],
        [engineOf(version), detail],
      ],
      [
        [version.fileName, body],
        [`${utc(version.createdAt)}, ${version.origin}`, body],
        [`${version.contentType}, ${version.size.toLocaleString('en-US')} bytes`, detail],
        [version.sha256, code],
      ],
    ]),
  };
}

export function runTable({ runs, runCount }: CaseSummary): Table {
  return {
    title: 'Automation runs',
    note: listNote(runs, runCount),
    widths: [124, 180, 135, 60],
    headings: ['Time', 'Automation and run id', 'Trigger', 'Status'],
    rows: (runs ?? []).map((run): Cell[] => [
      [[utc(run.createdAt), body]],
      [
        [run.automationName, body],
        [run.id, code],
      ],
      [
        [run.fact.replace('document_version.', ''), body],
        [`version ${run.versionNumber}, rule revision ${run.automationRevision}`, detail],
      ],
      [status(run.status)],
    ]),
  };
}

export function deliveryTable({ deliveries, deliveryCount }: CaseSummary): Table {
  return {
    title: 'Deliveries',
    note: listNote(deliveries, deliveryCount),
    widths: [124, 180, 85, 110],
    headings: ['Time', 'Destination and delivery id', 'Event', 'Status'],
    rows: (deliveries ?? []).map((delivery): Cell[] => [
      [[utc(delivery.createdAt), body]],
      [
        [delivery.destinationName, body],
        [delivery.id, code],
      ],
      [[delivery.eventType.replace('document_version.', ''), body]],
      [
        status(delivery.status),
        [delivery.reason, detail],
        [delivery.responseStatus === null ? null : `HTTP ${delivery.responseStatus}`, detail],
      ],
    ]),
  };
}

function status(word: string, reason: string | null = null): Cell[number] {
  if (['clean', 'succeeded', 'delivered'].includes(word)) return [word, good];
  if (['pending', 'scanning'].includes(word)) return [word, body];
  return [reason === null ? word : `${word}: ${reason}`, bad];
}
