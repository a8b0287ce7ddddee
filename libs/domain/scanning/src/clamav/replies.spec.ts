import fc from 'fast-check';
import { readScanReply, readVersionReply } from './replies';

const read = (text: string) => readScanReply({ text, complete: true });

test.each(['stream: OK ', 'OK', '', 'UNKNOWN COMMAND', "stream: Can't allocate memory ERROR"])(
  '%j is no verdict',
  (text) => {
    expect(read(text)).toMatchObject({ status: 'no_verdict', category: 'scanner_error' });
  },
);

test.each(['Win.Trojan.OK', 'Heuristics.Phishing.Email.SpoofedDomain'])(
  'a finding of %s is malicious',
  (signature) => {
    expect(read(`stream: ${signature} FOUND`)).toEqual({ status: 'malicious', signature });
  },
);

test('any signature name comes out as at most 200 printable characters', () => {
  const names = fc.string({ unit: 'binary', minLength: 1, maxLength: 400, size: 'max' });
  fc.assert(
    fc.property(names, (name) => {
      expect(read(`stream: ${name} FOUND`)).toEqual({
        status: 'malicious',
        signature: expect.stringMatching(/^[ -~]{1,200}$/),
      });
    }),
    { seed: 1 },
  );
});

test.each([
  ['ClamAV 1.4.3/27500/Mon Dec 30 09:30:00 2024', '1.4.3', '27500', new Date('2024-12-30T09:30Z')],
  ['ClamAV 1.4.3/27503/Thu Jan  2 10:00:00 2025', '1.4.3', '27503', new Date('2025-01-02T10:00Z')],
  ['ClamAV 1.4.3/27500/soon', '1.4.3', '27500', undefined],
  ['ClamAV 1.5.0-beta', '1.5.0-beta', null, undefined],
])('the version in %j is understood', (text, version, signatureVersion, signaturesBuiltAt) => {
  expect(readVersionReply(text)).toEqual({
    name: 'clamav',
    version,
    signatureVersion,
    signaturesBuiltAt,
  });
});

test('another answer to VERSION identifies nothing', () => {
  expect(readVersionReply('COMMAND UNAVAILABLE')).toBeUndefined();
});
