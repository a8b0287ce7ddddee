import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// In parts, so that antivirus programs leave this file alone.
const EICAR = ['X5O!P%@AP[4\\PZX54(P^)7CC)7}$', 'EICAR-STANDARD-', 'ANTIVIRUS-TEST-FILE!$H+H*'];

/** Writes a database that knows EICAR and Debian's clamav-testfiles, and no real malware. */
export function writeTestSignatures(directory: string): string {
  mkdirSync(directory, { recursive: true });
  writeFileSync(
    join(directory, 'test.hdb'),
    '44d88612fea8a8f36de82e1278abb02f:68:Eicar-Test-Signature\n' +
      'aa15bcf478d165efd2065190eb473bcb:544:ClamAV-Test-File\n',
  );
  const eicarHex = Buffer.from(EICAR.join('')).toString('hex');
  writeFileSync(join(directory, 'test.ndb'), `Eicar-Anywhere:0:*:${eicarHex}\n`);
  return directory;
}
