import { judgeSignatures } from './scanner-checks';

it.each([
  [47, 'ok'],
  [49, 'warning'],
  [169, 'failed'],
])('signatures that are %i hours old are judged %s', (hours, status) => {
  const signaturesBuiltAt = new Date(Date.now() - hours * 3_600_000);
  const engine = { name: 'clamav', version: '1.4.3', signatureVersion: '27500', signaturesBuiltAt };

  expect(judgeSignatures(engine)).toMatchObject({
    status,
    detail: `Version 27500, built ${hours} h ago.`,
  });
});
