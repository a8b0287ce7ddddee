/** How much of a file's start the tests here need. */
export const SIGNATURE_BYTES = 1024;

// Only marks that pixels, fonts and drawing commands will not hold by chance.
const PROGRAM_MARKS = [
  '\x7fELF',
  '\xcf\xfa\xed\xfe',
  '\xca\xfe\xba\xbe',
  '#!/bin/',
  '#!/usr/',
  'X5O!P%@AP[',
];
const CONTAINER_MARKS = [
  'PK\x03\x04',
  '7z\xbc\xaf\x27\x1c',
  'Rar!\x1a\x07',
  '\x1f\x8b\x08',
  '\xfd7zXZ\0',
  '\x28\xb5\x2f\xfd',
  '\x04\x22\x4d\x18',
  '\x5d\0\0\x80\0',
  'LZIP\x01',
  'MSCF\0\0\0\0',
  'ITSF\x03',
  '!<arch>\n',
  '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1',
  '%PDF-',
  '{\\rt',
];

/** Whether bytes that should be part of a document start as a program or a container does. */
export function startsLikeFile(head: Buffer): boolean {
  const text = head.toString('latin1', 0, SIGNATURE_BYTES);
  return (
    [...PROGRAM_MARKS, ...CONTAINER_MARKS].some((mark) => text.startsWith(mark)) ||
    (text.startsWith('MZ') && text.includes('PE\0\0')) ||
    /^BZh\d1AY&SY/.test(text) ||
    text.startsWith('ustar', 257)
  );
}
