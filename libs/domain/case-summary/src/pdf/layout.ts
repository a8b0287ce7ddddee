import { buffer } from 'node:stream/consumers';
import PDFDocument from 'pdfkit';
import type { CaseSummary, ReportDetails } from '../summary';
import {
  documentPairs,
  excerptNote,
  fieldPairs,
  reportPairs,
  tagsOf,
  utc,
  type Pair,
} from '../wording';
import { deliveryTable, runTable, versionTable } from './history';
import { Sheet, STYLES, WIDTH, type Cell, type Table } from './sheet';

const MARKS_NOTE =
  'A small box holds the Unicode number of a character that this PDF cannot draw. Ask for CSV to read it.';

export function renderPdf(summary: CaseSummary, details: ReportDetails): Promise<Buffer> {
  const pdf = new PDFDocument({
    size: 'A4',
    margin: 0,
    bufferPages: true,
    // No default font: its metrics are a file that a bundle lacks.
    font: '',
    lang: 'en',
    displayTitle: true,
    // The file's id is made from these, so a given date keeps the bytes the same.
    info: {
      Title: `Case summary: ${summary.name}`,
      Creator: 'Mailroom',
      CreationDate: details.generatedAt,
    },
  });
  const sheet = new Sheet(pdf);
  const { classification, revision, excerpt } = summary;

  sheet.paragraph('Case summary', STYLES.heading);
  sheet.paragraph(summary.name, STYLES.title, 2);
  sheet.paragraph(`Revision ${revision}, as of ${utc(details.generatedAt)}`, STYLES.label, 2);

  const tags: Pair = ['Tags', tagsOf(summary).join('  ·  ') || 'None'];
  sheet.table(pairTable('Document', [...documentPairs(summary), tags].filter(hasValue)));
  sheet.table(pairTable('Fields', fieldPairs(summary)));
  sheet.table({
    title: 'Excerpt',
    note: excerptNote(summary),
    widths: [WIDTH],
    rows: excerpt === null ? [] : [[[[excerptText(excerpt.text, excerpt.cut), STYLES.body]]]],
  });
  sheet.table(versionTable(summary));
  sheet.table(runTable(summary));
  sheet.table(deliveryTable(summary));
  sheet.table(pairTable('About this report', reportPairs(details).filter(hasValue)));

  const footer = `${classification}  ·  Case summary ${details.jobId}`;
  sheet.footers(sheet.type.marked ? `${footer}\n${MARKS_NOTE}` : footer);
  sheet.type.embedFonts();
  pdf.end();
  return buffer(pdf);
}

function pairTable(title: string, pairs: Pair[]): Table {
  return {
    title,
    note: pairs.length === 0 ? 'None.' : '',
    widths: [124, WIDTH - 124],
    rows: pairs.map(([label, value]): Cell[] => [[[label, STYLES.label]], [[value, STYLES.body]]]),
  };
}

function hasValue([, value]: Pair): boolean {
  return value !== '';
}

function excerptText(text: string, cut: boolean): string {
  return text.trim().replace(/\n\s*\n/g, '\n\n') + (cut ? ' …' : '');
}
