import { compoundFileWith } from '@mailroom/inspection/test-documents';
import { textsOf } from './fixtures/read-text';

const email = (text) =>
  textsOf('message/rfc822', Buffer.from(text.replaceAll('\n', '\r\n'), 'latin1'));
const multipart = (kind, ...parts) =>
  `Content-Type: multipart/${kind}; boundary=${kind}\n\n` +
  `${parts.map((part) => `--${kind}\n${part}\n`).join('')}--${kind}--\n`;

test('an email gives its headers and its body, decoded, and no attachment', async () => {
  const body = multipart(
    'alternative',
    '\nView this in a browser',
    'Content-Type: text/html; charset=iso-8859-2\nContent-Transfer-Encoding: quoted-printable\n\n' +
      '<style>p{}</style><p>=A3=F3d=BC ship=\nment</p>',
  );
  const message =
    'Received: by relay\nFrom: =?utf-8?Q?Zo=C3=AB?= <zoe@example.org>\nTo: J\xc3\xb6rg <j@example.org>\n' +
    'Subject: =?utf-8?B?6KuL5rGC?=\n =?utf-8?B?5pu4?= 7\n' +
    multipart('mixed', body, 'Content-Disposition: attachment; filename=a.txt\n\nattached');

  expect(await email(message)).toEqual([
    'From: Zoë <zoe@example.org>\nTo: Jörg <j@example.org>\nSubject: 請求書 7\n\nŁódź shipment',
  ]);
});

test.each([
  ['charset=utf-8\nContent-Transfer-Encoding: base64', 'Q2Fmw6k=', 'Café'],
  ['charset=iso-8859-1', '\x805', '€5'],
  ['charset=us-ascii', 'Caf\xc3\xa9', 'Café'],
  ['charset=unheard-of', 'Caf\xc3\xa9', 'Café'],
  ['charset=ISO-2022-JP', '\x1b$B@A5a=q\x1b(B', '請求書'],
  ['format=flowed; delsp=yes', 'reimburse \nment', 'reimbursement'],
])('a body with %j is decoded', async (parameters, body, text) => {
  expect(await email(`Content-Type: text/plain; ${parameters}\n\n${body}`)).toEqual([text]);
});

test('an encrypted email is refused as such', async () => {
  expect(await email(multipart('encrypted', '\nVersion: 1'))).toBe('encrypted');
});

describe('an Outlook message', () => {
  const wide = (text) => Buffer.from(text, 'utf16le');
  const table = (headerBytes, values) => {
    const rows = Object.entries(values).map(([tag, value]) => {
      const row = Buffer.alloc(16);
      row.writeUInt32LE(parseInt(tag, 16));
      row.writeBigUInt64LE(BigInt(value), 8);
      return row;
    });
    return { '__properties_version1.0': Buffer.concat([Buffer.alloc(headerBytes), ...rows]) };
  };
  const outlook = (streams) => textsOf('application/vnd.ms-outlook', compoundFileWith(streams));

  test('gives its headers and its body, and no attachment', async () => {
    const message = {
      ...table(32, { '00390040': 133537680000000000n, '3FFD0003': 1251 }),
      '__substg1.0_0037001E': Buffer.from('d1f7b8f200', 'hex'),
      '__substg1.0_0C1A001F': wide('Zoë'),
      '__substg1.0_0C1F001F': wide('/O=EXAMPLE/CN=ZOE'),
      '__substg1.0_5D01001F': wide('zoe@example.org'),
      '__substg1.0_1000001F': wide('Łódź\r\nshipment'),
      '__recip_version1.0_#00000000': {
        ...table(8, { '0C150003': 2 }),
        '__substg1.0_3001001F': wide('Jörg'),
        '__substg1.0_3003001F': wide('j@example.org'),
      },
      '__attach_version1.0_#00000000': { '__substg1.0_1000001F': wide('attached') },
    };

    expect(await outlook(message)).toEqual([
      'From: Zoë <zoe@example.org>\nCc: Jörg <j@example.org>\n' +
        'Date: Fri, 01 Mar 2024 12:00:00 GMT\nSubject: Счёт\n\nŁódź\nshipment',
    ]);
  });

  test.each([
    ['HTML', '10130102', Buffer.from('<p>Caf&eacute;</p>')],
    // Compressed: its first six bytes come from the format's dictionary.
    [
      'RTF',
      '10090102',
      Buffer.from('1b0000000f0000004c5a467500000000010004204361665c276504397d0de0', 'hex'),
    ],
  ])('with only %s for a body is read', async (_, tag, body) => {
    expect(await outlook({ ...table(32, {}), [`__substg1.0_${tag}`]: body })).toEqual(['Café']);
  });
});
