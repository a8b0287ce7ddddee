import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOC, OPEN_DOCUMENT, OPEN_XML, RTF, XLS } from '../media-types';

/** The type of each file in `libreoffice/`. */
export const SAVED_TYPES: Readonly<Record<string, string>> = {
  'letter.doc': DOC,
  'letter.docm': 'application/vnd.ms-word.document.macroenabled.12',
  'letter.docx': `${OPEN_XML}.wordprocessingml.document`,
  'letter.html': 'text/html',
  'letter.odt': `${OPEN_DOCUMENT}.text`,
  'letter.rtf': RTF,
  'ledger.ods': `${OPEN_DOCUMENT}.spreadsheet`,
  'ledger.xls': XLS,
  'ledger.xlsx': `${OPEN_XML}.spreadsheetml.sheet`,
  'ledger.xltx': `${OPEN_XML}.spreadsheetml.template`,
  'talk.odp': `${OPEN_DOCUMENT}.presentation`,
  'talk.pptx': `${OPEN_XML}.presentationml.presentation`,
};

export const savedFile = (name: string): Buffer =>
  readFileSync(join(__dirname, 'libreoffice', name));
