/** A message with a short text and the attachments, by name. */
export function emailWith(attachments: Readonly<Record<string, Buffer>> = {}): Buffer {
  const parts = Object.entries(attachments).flatMap(([name, content]) => [
    '--part',
    'Content-Type: application/octet-stream',
    `Content-Disposition: attachment; filename="${name}"`,
    'Content-Transfer-Encoding: base64',
    '',
    content.toString('base64').replace(/.{76}/g, '$&\r\n'),
  ]);
  const lines = [
    'From: sender@example.com',
    'To: receiver@example.com',
    'Subject: Documents',
    'MIME-Version: 1.0',
    'Content-Type: multipart/mixed; boundary="part"',
    '',
    '--part',
    'Content-Type: text/plain',
    '',
    'See the attachments.',
    ...parts,
    '--part--',
    '',
  ];
  return Buffer.from(lines.join('\r\n'));
}
