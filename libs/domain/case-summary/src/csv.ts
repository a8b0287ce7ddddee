import type { CaseSummary, ReportDetails } from './summary';
import {
  documentPairs,
  engineOf,
  excerptNote,
  fieldPairs,
  gateNote,
  listNote,
  reportPairs,
  tagsOf,
  utc,
  type Pair,
} from './wording';

// Without it, Excel reads the file in the system's legacy code page.
const BYTE_ORDER_MARK = '\uFEFF';
const CONTROLS = /(?![\t\n\r])\p{Cc}/gu;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;
// Where a spreadsheet expects semicolons or tabs, it takes our quotes for text and starts a cell
// after each of those, and after each line break.
const FORMULA_START = /(^|[;\t\r\n])(?=(?:[^\S\t\r\n]|["\p{Cf}])*[=+\-@＝＋－＠])/gu;

/** One table, a value to a row, so that it can be filtered and sorted. */
export function renderCsv(summary: CaseSummary, details: ReportDetails): Buffer {
  const rows = [
    ['Section', 'Item', 'Name', 'Value'],
    ...item('Document', '', [['Name', summary.name], ...documentPairs(summary)]),
    ...tagsOf(summary).map((tag) => ['Tags', '', 'Tag', tag]),
    ...fieldPairs(summary).map((pair) => ['Fields', '', ...pair]),
    ...item('Versions', '', [['Note', listNote(summary.versions, summary.versionCount)]]),
    ...summary.versions.flatMap((version) =>
      item('Versions', String(version.number), [
        ['Origin', version.origin],
        ['File name', version.fileName],
        ['Added', utc(version.createdAt)],
        ['Content type', version.contentType],
        ['Bytes', version.size],
        ['SHA-256', version.sha256],
        ['Verdict', version.securityStatus],
        ['Reason', version.reason],
        ['Signature', version.signature],
        ['Scanned', version.scannedAt && utc(version.scannedAt)],
        ['Engine', engineOf(version)],
        ['Note', gateNote(version)],
      ]),
    ),
    ...item('Automation runs', '', [['Note', listNote(summary.runs, summary.runCount)]]),
    ...(summary.runs ?? []).flatMap((run) =>
      item('Automation runs', run.id, [
        ['Time', utc(run.createdAt)],
        ['Automation', run.automationName],
        ['Automation revision', run.automationRevision],
        ['Trigger', run.fact],
        ['Version', run.versionNumber],
        ['Status', run.status],
      ]),
    ),
    ...item('Deliveries', '', [['Note', listNote(summary.deliveries, summary.deliveryCount)]]),
    ...(summary.deliveries ?? []).flatMap((delivery) =>
      item('Deliveries', delivery.id, [
        ['Time', utc(delivery.createdAt)],
        ['Destination', delivery.destinationName],
        ['Event', delivery.eventType],
        ['Status', delivery.status],
        ['Reason', delivery.reason],
        ['HTTP status', delivery.responseStatus],
      ]),
    ),
    ...item('Excerpt', '', [
      ['Note', excerptNote(summary)],
      ['Text', summary.excerpt?.text ?? null],
    ]),
    ...item('Report', '', reportPairs(details)),
  ];
  return Buffer.from(
    BYTE_ORDER_MARK + rows.map((row) => `${row.map(cell).join(',')}\r\n`).join(''),
  );
}

function item(
  section: string,
  key: string,
  pairs: [Pair[0], string | number | null][],
): string[][] {
  return pairs
    .filter(([, value]) => value !== null && value !== '')
    .map(([name, value]) => [section, key, name, String(value)]);
}

function cell(value: string): string {
  if (NEGATIVE_NUMBER.test(value)) return value;
  const text = value.replace(CONTROLS, '\uFFFD').replace(FORMULA_START, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
