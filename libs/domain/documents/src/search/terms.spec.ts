import { partsOf, wordsOf } from '@mailroom/database';
import { snippetOf } from './snippet';
import { termsOf } from './terms';

const parts = (text) => [...partsOf([{ number: 1, source: 'ocr', text }])];
const isFiledUnder = (keys, key) =>
  keys
    .split(' ')
    .some((filed) => (key.endsWith('*') ? filed.startsWith(key.slice(0, -1)) : filed === key));
const finds = (q, text) =>
  termsOf(q).every(({ inText, keys }) =>
    parts(text).some(
      (part) =>
        part.words.includes(inText) && keys.split(' ').every((key) => isFiledUnder(part.keys, key)),
    ),
  );

test.each([
  ['Hauptstrasse GROẞMANN Muller', 'Müller, Hauptstraße 5. GROSSMANN'],
  ['nao Lodz Soren Dang oeuvre', 'não Łódź Søren Đặng œuvre'],
  ['resume istanbul οδοσ file', 'Re\u0301sumé İSTANBUL Οδός ﬁle'],
  ['محمد', 'مُحَمَّد'],
  ['求書 データ invoice', '三月の請求\n書です ﾃﾞｰﾀ一覧Invoice控え'],
  ['청구', '청구서'],
  ['invo', 'Invoice'],
  ['reimbursement "the reimbursement of"', 'the reim-\nbursement of'],
  ['reimbursement', 'reim\u00adburse\u00ad\r\nment'],
  ['known "a well known fact"', 'a well-\nknown fact'],
  ['INV-2024/002 19,90 2024', 'INV-\n2024/002: 19,90'],
  ['456', '123,456,789'],
  ['“net  total”', 'Net\ntotal:'],
  ['a'.repeat(60), 'a'.repeat(70)],
])('%j finds %j', (q, text) => {
  expect(termsOf(q)).not.toEqual([]);
  expect(finds(q, text)).toBe(true);
});

test.each([
  ['書求', '請求書'],
  ['INV-2024/001', 'INV-2024/002 of customer 001'],
  ['9,90', '19,90'],
  ['001', '00173'],
  ['"net total"', 'total net'],
  ['"net total"', 'net totals'],
  ['voice', 'invoice'],
  [`${'1'.repeat(40)}2`, `${'1'.repeat(40)}3`],
])('%j does not find %j', (q, text) => {
  expect(finds(q, text)).toBe(false);
});

test('a phrase is found wherever a long page is cut, and the parts make up the page', () => {
  for (let at = 7980; at < 8005; at += 1) {
    const text = `${'😀'.repeat(at)}the reim-\nbursement of costs`;
    expect(finds('"the reimbursement of costs"', text)).toBe(true);
    expect(
      parts(text)
        .map((part) => part.text)
        .join(''),
    ).toBe(text);
  }
});

test('only a minus at the start of a term excludes it', () => {
  expect(
    termsOf('e-mail - -draft -"a b"').map(({ inName, isExcluded }) => [inName, isExcluded]),
  ).toEqual([
    ['e', false],
    ['mail', false],
    ['draft', true],
    ['a b', true],
  ]);
});

test('a name splits at punctuation and digits', () => {
  expect(wordsOf('Invoice_March2026 (1).PDF')).toEqual(['invoice', 'march', '2026', '1', 'pdf']);
});

test('a snippet is the text as written, cut between words', () => {
  const text = `${'before '.repeat(99)}Haupt-\nstraße <b>5</b>${' after'.repeat(99)}`;
  expect(snippetOf(text, ' hauptstrasse')).toMatch(
    /^…(before ){5,9}Haupt- straße <b>5<\/b>( after){9,30}…$/,
  );
  expect(snippetOf(`${'山'.repeat(240)}請求書${'川'.repeat(300)}`, ' 請 求 ')).toContain('請求書');
});
