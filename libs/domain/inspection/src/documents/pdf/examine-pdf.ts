import type { Bytes } from '../bytes';
import type { Activity } from '../activity';
import { runsCode } from '../links';
import type { Location } from './layout';
import { PdfFile, valueAt } from './pdf-file';
import { stowsFile, stowsPlainFile } from './stowed-file';
import { Dictionary, Reference, dictionariesIn, type Value } from './syntax';

const ACTIVE_KEYS = new Set(['JS', 'EF', 'RF', 'XFA', 'RichMediaContent', '3DD', 'OnInstantiate']);
const KIND_KEYS = new Set(['S', 'Type', 'Subtype']);
const ACTIVE_KINDS = new Set([
  '3D',
  'EmbeddedFile',
  'FileAttachment',
  'GoToE',
  'GoToR',
  'ImportData',
  'JavaScript',
  'Launch',
  'Movie',
  'PS',
  'Rendition',
  'RichMedia',
  'RichMediaExecute',
  'Sound',
  'SubmitForm',
]);
// Their keys are names that the writer made up, and a glyph or a font may be called /JS.
const NAME_LISTS = new Set(['CharProcs', 'Font', 'XObject', 'ExtGState', 'RoleMap']);
const TRIGGER_KEYS = new Set(['OpenAction', 'AA']);
// The events of /AA that need no click: a page opens, shows or closes, or the pointer passes.
const EVENTS = ['O', 'C', 'PO', 'PC', 'PV', 'PI', 'E', 'X', 'WC', 'WS', 'DS', 'WP', 'DP'];
const END_WITHIN_BYTES = 4096;

export async function examinePdf(bytes: Bytes): Promise<Activity> {
  const pdf = await PdfFile.read(bytes);
  const followed = new Set<number>();
  let hasPages = false;
  let hasStowedFile = false;
  for (const object of pdf.objects) {
    const value = valueAt(object);
    // An action's kind may be an object of its own.
    if (typeof value === 'string' && ACTIVE_KINDS.has(value)) return 'active';
    for (const { dictionary, key = '' } of dictionariesIn(value)) {
      if (NAME_LISTS.has(key)) continue;
      if (isActive(pdf, object, dictionary, followed)) return 'active';
      hasPages ||= dictionary.get('Pages') !== undefined;
    }
    if (!object.data || !(value instanceof Dictionary)) continue;
    // Such a stream takes its data from another file.
    if (value.get('F') !== undefined) return 'active';
    hasStowedFile ||=
      (await stowsFile(pdf, object, value)) || (await stowsPlainFile(pdf, object, value));
  }

  const { strays, trailers, isBroken } = pdf.layout;
  const hasEnd = bytes.indexOf('%%EOF', Math.max(0, bytes.size - END_WITHIN_BYTES)) !== undefined;
  const isWhole = hasPages && hasEnd && trailers.length > 0 && !isBroken && strays.length === 0;
  return isWhole && !pdf.isLocked && !pdf.hidesObjects && !hasStowedFile ? 'inert' : 'unknown';
}

function isActive(
  pdf: PdfFile,
  object: Location,
  dictionary: Dictionary,
  followed: Set<number>,
): boolean {
  return dictionary.entries.some(([key, value]) => {
    if (ACTIVE_KEYS.has(key)) return true;
    if (KIND_KEYS.has(key)) return typeof value === 'string' && ACTIVE_KINDS.has(value);
    // A thread of another file, or a page of one that is drawn in this.
    if (key === 'F' && (dictionary.get('S') === 'Thread' || dictionary.get('Page') !== undefined))
      return namesFile(pdf, value);
    if (TRIGGER_KEYS.has(key)) return opensAddress(pdf, value, followed);
    if (key === 'URI' || key === 'Base') {
      if (!(value instanceof Reference)) return isScriptAddress(pdf, object, value);
      return pdf.locate(value).some((target) => isScriptAddress(pdf, target, valueAt(target)));
    }
    // Versions of PDF.js run a string here as a script.
    return (
      key === 'FontMatrix' &&
      pdf
        .meanings(value)
        .flat()
        .some((item) => Buffer.isBuffer(item))
    );
  });
}

const namesFile = (pdf: PdfFile, value: Value): boolean =>
  pdf.meanings(value).some((file) => Buffer.isBuffer(file) || file instanceof Dictionary);

function isScriptAddress(pdf: PdfFile, object: Location, address: Value): boolean {
  if (pdf.isLocked || !Buffer.isBuffer(address)) return false;
  const text = pdf.plainString(object, address).toString('latin1');
  return runsCode(text.replace(/^(\xfe\xff|\xff\xfe|\xef\xbb\xbf)/, ''));
}

/** Whether an action that runs with no click, or one chained to it, goes to an address. */
function opensAddress(pdf: PdfFile, trigger: Value, followed: Set<number>): boolean {
  const pending = [trigger];
  for (let value; (value = pending.pop()) !== undefined;) {
    let next: Value[] = [];
    if (value instanceof Reference && !followed.has(value.number)) {
      followed.add(value.number);
      next = pdf.meanings(value);
    } else if (Array.isArray(value)) {
      next = value;
    } else if (value instanceof Dictionary) {
      if (value.get('URI') !== undefined) return true;
      const isAction = value.get('S') !== undefined;
      next = isAction ? value.all('Next') : EVENTS.flatMap((key) => value.all(key));
    }
    for (const item of next) pending.push(item);
  }
  return false;
}
