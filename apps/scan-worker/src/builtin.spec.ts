import { SAVED_TYPES, docxWith, pdfWith, savedFile } from '@mailroom/inspection/test-documents';
import { eicar, encryptedPdf, zip } from '@mailroom/scanning';
import { judgeWith } from './fixtures/judge';

const BUILTIN = { SCAN_ENGINE: 'builtin', DEPLOYMENT_ENVIRONMENT: 'local' };
const GIF = Buffer.from('R0lGODlhAQABAIAAAP///wAAACwAAAAAAQABAAACAkQBADs=', 'base64');
const ARCHIVE = zip({ 'a.txt': Buffer.from('Dear reader') });

let judge;
beforeAll(async () => (judge = await judgeWith(BUILTIN)));

test.each([
  ['Notes of 1. May', 'Dear reader'],
  ['TOTALS.CSV', Buffer.from('\uFEFFitem;sum\r\n-5|6;=SUM(A1:A2)\r\n', 'utf16le')],
  ['dot.gif', GIF],
  ['invoice.pdf', pdfWith()],
  ['signed.pdf', pdfWith({ password: '' })],
  ['plan.docx', docxWith()],
])('%s is cleared', async (name, content) => {
  expect((await judge(content, name)).word).toBe('clean');
});

test.each([
  ['anything.exe', 'Dear reader'],
  ['run.bat. ', 'echo hello'],
  ['build.gradle', 'text that a tool would run'],
  ['install', '#!/bin/sh\necho hello\n'],
  ['calls.csv', "item,sum\n1,=cmd|' /C calc'!A0\n"],
  ['wide.csv', Buffer.from("1,=cmd|' /C calc'!A0\n", 'utf16le').swap16()],
  ['page.txt', '<html><p>Sign in</p></html>'],
  ['program.txt', Buffer.from('MZ\x90\0\x03\0\0\0\x04\0\0\0', 'latin1')],
  ['letters.zip', ARCHIVE],
  ['dot.hta', GIF],
  ['carrier.gif', Buffer.concat([GIF, ARCHIVE])],
  ['carrier.pdf', Buffer.concat([pdfWith(), ARCHIVE])],
  ['script.pdf', pdfWith({ script: 'app.alert(1)' })],
  ['attachment.pdf', pdfWith({ attachment: GIF })],
  ['locked.pdf', encryptedPdf()],
  ['macro.docx', docxWith({ macro: true })],
])('%s needs an antivirus', async (name, content) => {
  expect((await judge(content, name)).word).toBe('needs_antivirus');
});

test.each(Object.entries(SAVED_TYPES))('%s from LibreOffice has its type', async (name, type) => {
  const word = /\.(doc|docm|xls|rtf|html)$/.test(name) ? 'needs_antivirus' : 'clean';

  expect(await judge(savedFile(name), name)).toMatchObject({ word, contentType: type });
});

test('EICAR is malicious, and an empty file is empty', async () => {
  expect((await judge(eicar(), 'eicar.com')).word).toBe('malicious');
  expect((await judge('', 'a.txt')).word).toBe('empty');
});

test.each([
  ['NODE_ENV', 'production'],
  ['DEPLOYMENT_ENVIRONMENT', 'production'],
  ['DEPLOYMENT_ENVIRONMENT', undefined],
])('with %s=%s it refuses to start', async (name, value) => {
  await expect(judgeWith({ ...BUILTIN, [name]: value })).rejects.toThrow(name);
});
