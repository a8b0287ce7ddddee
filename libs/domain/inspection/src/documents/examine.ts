import { Bytes } from './bytes';
import { unlessDamaged, worst, type Activity } from './activity';
import { examineImage } from './images/examine-image';
import { APK, JAR, OPEN_DOCUMENT, PDF, RTF, XPI, isOpenXml } from './media-types';
import { COMPOUND_FILE_MARK, CompoundFile } from './office/compound-file';
import { examineLegacy } from './office/legacy';
import { examineRtf } from './office/rtf';
import { examinePdf } from './pdf/examine-pdf';

const PROGRAMS = new Set([
  APK,
  JAR,
  XPI,
  'application/eps',
  'application/java-vm',
  'application/javascript',
  'application/postscript',
  'application/vnd.ms-htmlhelp',
  'application/wasm',
  'application/x-asar',
  'application/x-deb',
  'application/x-elf',
  'application/x-google-chrome-extension',
  'application/x-mach-binary',
  'application/x-ms-regedit',
  'application/x-msdownload',
  'application/x-msi',
  'application/x-rpm',
  'application/x-sh',
  'application/x-shockwave-flash',
  'application/x.apple.alias',
  'application/x.ms.shortcut',
  'text/javascript',
  'text/x-shellscript',
]);

/** Whether the file can run code or fetch something, or is proven unable to. */
export function examine(path: string, contentType: string): Promise<Activity> {
  return Bytes.open(path, (bytes) =>
    unlessDamaged(() => examineBytes(bytes, contentType), 'unknown'),
  );
}

async function examineBytes(bytes: Bytes, type: string): Promise<Activity> {
  if (PROGRAMS.has(type) || /^#! ?\//.test(bytes.text(0, 4))) return 'active';
  if (type === PDF) return examinePdf(bytes);
  if (type === RTF) return examineRtf(bytes);
  if (bytes.has(COMPOUND_FILE_MARK)) return examineLegacy(new CompoundFile(bytes));
  if (isOpenXml(type) || type.startsWith(OPEN_DOCUMENT)) {
    const { examinePackage } = await import('./office/examine-package');
    return examinePackage(bytes);
  }
  if (['text/html', 'image/svg+xml', 'application/xml'].includes(type)) {
    const { examineMarkup } = await import('./markup');
    // A page with no script can still ask for a password, so by itself it is never cleared.
    return worst(await examineMarkup(bytes, type), 'unknown');
  }
  return type.startsWith('image/') ? examineImage(bytes) : 'unknown';
}
