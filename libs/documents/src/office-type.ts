const OPEN_XML = 'application/vnd.openxmlformats-officedocument';
const BY_FOLDER: Record<string, string | undefined> = {
  word: `${OPEN_XML}.wordprocessingml.document`,
  xl: `${OPEN_XML}.spreadsheetml.sheet`,
  ppt: `${OPEN_XML}.presentationml.presentation`,
};

const MEMBER_MARK = Buffer.from('PK\x03\x04', 'latin1');
const [NAME_LENGTH_AT, NAME_AT] = [26, 30];
const PACKAGE_PART = /^(_rels|docProps|customXml|word|xl|ppt)\//;
const MAIN_PART = /^(word|xl|ppt)\/(?:_rels\/|\w+\.xml$)/;

/**
 * The type of an Office file, from the names of its first members. LibreOffice writes the member
 * that declares the type last, which in a large file is beyond the bytes that are looked at.
 */
export function officeTypeOf(head: Buffer): string | undefined {
  for (const name of memberNames(head)) {
    // Or an archive of Word files would pass for the first of them.
    if (!PACKAGE_PART.test(name)) return undefined;
    const folder = MAIN_PART.exec(name)?.[1];
    if (folder !== undefined) return BY_FOLDER[folder];
  }
  return undefined;
}

export const isZip = (head: Buffer): boolean => MEMBER_MARK.equals(head.subarray(0, 4));

// By their marks, since a member that was written as a stream does not state its size.
function* memberNames(zip: Buffer): Iterable<string> {
  for (let at = 0; at >= 0 && at + NAME_AT <= zip.length; at = zip.indexOf(MEMBER_MARK, at + 1)) {
    const start = at + NAME_AT;
    yield zip.toString('latin1', start, start + zip.readUInt16LE(at + NAME_LENGTH_AT));
  }
}
