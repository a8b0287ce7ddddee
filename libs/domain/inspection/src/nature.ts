import { examine } from './documents';
import { isNamedAsPage, isNamedAsPlainText, isNamedAsProgram } from './file-names';
import type { Nature } from './inspection';
import type { Part } from './unpacking/parts';
import { windowsOf } from './unpacking/windows';

// A cell that a spreadsheet would take for a call to another program, such as =cmd|'/c calc'!A0.
const DDE_CELL =
  /(^|[,;\t"])[ ]{0,8}[=+@-][^\r\n,;\t|]{0,200}\w\|['"]?[^\r\n|!]{1,500}['"\w]![\w'"]/m;
const DDE_CELL_BYTES = 2048;

/** Whether one file can run code, by its name and its bytes. It does not look into archives. */
export async function natureOf({ path, name }: Part, contentType: string): Promise<Nature> {
  if (isNamedAsProgram(name)) return 'active';
  if (isNamedAsPage(name) && contentType !== 'image/svg+xml') {
    return (await examine(path, 'text/html')) === 'active' ? 'active' : 'unknown';
  }
  if (!contentType.startsWith('text/') || contentType === 'text/html') {
    return examine(path, contentType);
  }
  if (isScriptOrCall(path)) return 'active';
  return isNamedAsPlainText(name) ? 'inert' : 'unknown';
}

function isScriptOrCall(path: string): boolean {
  for (const { offset, bytes } of windowsOf(path, 0, DDE_CELL_BYTES)) {
    // A spreadsheet may take the file for any of these. In UTF-16, a call's signs have a zero byte.
    for (const encoding of bytes.includes(0) ? ['utf-8', 'utf-16le', 'utf-16be'] : ['utf-8']) {
      const text = new TextDecoder(encoding).decode(bytes);
      if ((offset === 0 && /^#! ?\//.test(text)) || DDE_CELL.test(text)) return true;
    }
  }
  return false;
}
