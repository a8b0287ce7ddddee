import type { Bytes } from '../bytes';
import type { Activity } from '../activity';
import { COMPOUND_FILE, DOC, MSG, PPT, XLS } from '../media-types';
import type { CompoundFile } from './compound-file';

const TYPE_BY_STREAM = new Map([
  ['worddocument', DOC],
  ['workbook', XLS],
  ['book', XLS],
  ['powerpoint document', PPT],
  ['__properties_version1.0', MSG],
]);
const ACTIVE_BY_STREAM = new Map([
  ['worddocument', hasActiveField],
  ['workbook', hasMacroSheetOrLink],
  ['book', hasMacroSheetOrLink],
  ['powerpoint document', hasStoredObject],
]);
// Macros, a packaged file, an ActiveX control, and the storages of Word's and Excel's objects.
const ACTIVE_ENTRY =
  /^(vba|_vba_project(_cur)?|macros|.ole10native|.ocxname|ctls|_\d+|mbd[\da-f]{8})$/s;
// Windows Installer's packages, patches and transforms.
const INSTALLER_CLASS = /^8[246]100c0000000000c000000000000046$/;

export function legacyTypeOf(file: CompoundFile): string {
  const names = new Set(file.topEntries().map(({ name }) => name));
  return [...TYPE_BY_STREAM].find(([name]) => names.has(name))?.[1] ?? COMPOUND_FILE;
}

/** Never `inert`: these formats have hundreds of kinds of record, and few are read here. */
export function examineLegacy(file: CompoundFile): Activity {
  const isActive =
    INSTALLER_CLASS.test(file.entries[0]?.classId ?? '') ||
    file.entries.some(({ name }) => ACTIVE_ENTRY.test(name)) ||
    [...ACTIVE_BY_STREAM].some(([stream, isActiveStream]) => {
      const entry = file.topEntries().find(({ name }) => name === stream);
      return entry !== undefined && isActiveStream(file.read(entry));
    });
  return isActive ? 'active' : 'unknown';
}

const FIELD_BEGIN = '\x13';

function hasActiveField(stream: Bytes): boolean {
  for (const at of stream.find(FIELD_BEGIN)) {
    // The text is of one byte or of two to a character.
    const instruction = stream.text(at + 1, 128).replaceAll('\0', '');
    if (/^\s*(DDE|DDEAUTO|INCLUDETEXT)\s/i.test(instruction)) return true;
  }
  return false;
}

const BOUND_SHEET = 0x85;
const SUPPORTING_BOOK = 0x1ae;
const FILE_PASSWORD = 0x2f;
const MACRO_SHEET_KINDS = [1, 6];

function hasMacroSheetOrLink(stream: Bytes): boolean {
  for (let at = 0; at + 4 <= stream.size; at += 4 + stream.littleEndian(at + 2, 2)) {
    const record = stream.littleEndian(at, 2);
    if (record === FILE_PASSWORD) return false;
    if (record === BOUND_SHEET && MACRO_SHEET_KINDS.includes(stream.at(at + 9))) return true;
    // A link with no sheets and a real name is to a DDE server or an OLE object.
    const isLink = record === SUPPORTING_BOOK && stream.littleEndian(at + 4, 2) === 0;
    if (isLink && stream.littleEndian(at + 2, 2) > 8) return true;
  }
  return false;
}

// PowerPoint keeps macros, objects and controls alike in this record.
const OBJECT_STORAGE = 0x1011;

function hasStoredObject(stream: Bytes): boolean {
  for (let at = 0; at + 8 <= stream.size; at += 8 + stream.littleEndian(at + 4, 4)) {
    if (stream.littleEndian(at + 2, 2) === OBJECT_STORAGE) return true;
  }
  return false;
}
