import { renderCsv } from './csv';
import { DETAILS, sampleSummary, sampleVersion } from './sample';

const csv = (changes) => renderCsv(JSON.parse(sampleSummary(changes)), DETAILS).toString();

test('the file is UTF-8 with a byte order mark, and its times are in UTC', () => {
  const text = csv({ name: 'Договор 合同 عقد.pdf' });

  expect(text).toMatch(/^\uFEFFSection,Item,Name,Value\r\nDocument,,Name,Договор 合同 عقد.pdf\r\n/);
  expect(text).toContain('\r\nVersions,1,Added,2026-03-01 09:30:00 UTC\r\n');
});

test.each([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-2+3', "'-2+3"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['＝1', "'＝1"],
  [' \u200B=1', "' \u200B=1"],
  ['\t=1', `"\t'=1"`],
  ['\r=1', `"\r'=1"`],
  ['\u0000=1', '\uFFFD=1'],
  ['a;=1', `"a;'=1"`],
  ['a\n"=1', `"a\n'""=1"`],
  ['a,=1', '"a,=1"'],
  ['-12.5', '-12.5'],
  ['a-b=c', 'a-b=c'],
])('%j is written as %j, as a name and as a value', (text, cell) => {
  expect(csv({ fields: JSON.stringify({ [text]: text }) })).toContain(
    `\r\nFields,,${cell},${cell}\r\n`,
  );
});

test('it says when a list was cut, a clean version is blocked, or there is no excerpt', () => {
  const versions = [sampleVersion(7, { gate: 'blocked' })];
  const text = csv({ versions, versionCount: 7, latestCleanVersion: null });

  expect(text).toContain('Versions,,Note,Only the newest 1 of 7 are shown.');
  expect(text).toContain('Versions,7,Note,Now blocked');
  expect(text).toContain('Excerpt,,Note,None: the document has no clean version.');
});
