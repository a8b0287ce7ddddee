import { textsOf } from './fixtures/read-text';

const latin1 = (text) => Buffer.from(text, 'latin1');
const hex = (digits) => Buffer.from(digits, 'hex');
const NOTE = '“Café” €5\r\nend\r\n';

test.each([
  ['UTF-8', Buffer.from(NOTE)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${NOTE}`)],
  ['UTF-8, decomposed and with NULs', Buffer.from(`${NOTE.normalize('NFD')}\0\0`)],
  ['UTF-8 with terminal colours', Buffer.from(`\x1b[1;32m${NOTE}\x1b[0m`)],
  ['UTF-16LE', Buffer.from(`\ufeff${NOTE}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${NOTE}`, 'utf16le').swap16()],
  ['UTF-16LE with no mark', Buffer.from(NOTE, 'utf16le')],
  ['UTF-16BE with no mark', Buffer.from(NOTE, 'utf16le').swap16()],
  ['UTF-32', Buffer.from(Uint32Array.from(`\ufeff${NOTE}`, (one) => one.charCodeAt(0)).buffer)],
  ['Windows-1252', latin1('\x93Caf\xe9\x94 \x805\r\nend\r\n')],
])('plain text in %s gives the same text', async (_, bytes) => {
  expect(await textsOf('text/plain', bytes)).toEqual(['“Café” €5\nend']);
});

test.each([
  [
    '本月的发票已经寄出，请在三十天内付款。',
    hex('b1bed4c2b5c4b7a2c6b1d2d1beadbcc4b3f6a3acc7ebd4dac8fdcaaeccecc4dab8b6bfeea1a3'),
  ],
  ['請求書を送りました。', hex('90bf8b818f9182f0919782e882dc82b582bd8142')],
  ['Счёт на оплату', hex('d1f7b8f220ede020eeefebe0f2f3')],
  ['faktura za usługi została wysłana', latin1('faktura za us\xb3ugi zosta\xb3a wys\xb3ana')],
  ['BMW Rechnung für März', latin1('BMW Rechnung für März')],
])('"%s" is read in its legacy encoding', async (text, bytes) => {
  expect(await textsOf('text/plain', bytes)).toEqual([text]);
});

test('an encoding is told from letters that come late in a long file', async () => {
  const [text] = await textsOf(
    'text/csv',
    Buffer.concat([Buffer.alloc(400_000, 'abc,123\n'), hex('d1f7b8f220ede020eeefebe0f2f3')]),
  );

  expect(text.slice(-22)).toBe('abc,123\nСчёт на оплату');
});

test('a long text is the same throughout as a short one', async () => {
  const text = Buffer.from(NOTE.normalize('NFD').repeat(10_000));

  expect(await textsOf('text/plain', text)).toEqual(['“Café” €5\nend\n'.repeat(10_000).trim()]);
});

test('a web page gives what a browser shows, with no script or style', async () => {
  const page = `<!doctype html><meta charset="iso-8859-1"><title>Offer</title>
    <style>p { color: red }</style><script>let hidden = '<p>no</p>'</script>
    <h1>Caf\xe9 <b>Mül</b>ler <i>&amp; co</i></h1><!-- unseen --><svg><style/></svg>
    <script/>run()</script><template><p>later</p></template><p>\x805<br>each
    <table><tr><td><p>Copper</p><td><p>12</p><tr><td>Brass<td>7</table><pre>a  b</pre>`;

  expect(await textsOf('text/html', latin1(page))).toEqual([
    'Offer\nCafé Müller & co\n€5\neach\nCopper\t12\nBrass\t7\na  b',
  ]);
});

test('a page nested 200,000 deep is read', async () => {
  const page = Buffer.from(`${'<div>'.repeat(200_000)}deep`);

  expect(await textsOf('text/html', page)).toEqual(['deep']);
});
