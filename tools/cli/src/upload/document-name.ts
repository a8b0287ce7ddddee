/** What the API refuses in a name: path separators, controls and direction overrides. */
const REFUSED = /[/\\\p{Cc}\u202d\u202e]/gu;
const MAX_CHARACTERS = 255;

/** The nearest name to a file's own that the API accepts. */
export function documentName(fileName: string): string {
  const name = fileName.normalize('NFC').replace(REFUSED, '_');
  return name.trim() === '' ? '_' : Array.from(name).slice(0, MAX_CHARACTERS).join('');
}
