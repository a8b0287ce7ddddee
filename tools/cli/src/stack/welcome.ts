import type { Mailroom } from '@mailroom/client';
import { eicar } from '@mailroom/scanning';
import { print, say, shellWord } from '../terminal';
import { describeVerdict } from '../upload/outcome';
import { scan } from '../upload/scan';
import type { RunningStack } from './local-stack';

/** Shows one file that passes and one that does not. */
export async function showSamples(api: Mailroom): Promise<void> {
  say('\nTwo samples: a harmless note, and the EICAR test file that scanners treat as malware.');
  const samples = { 'note.txt': Buffer.from('Nothing to see here.\n'), 'eicar.com': eicar() };
  for (const [name, bytes] of Object.entries(samples)) {
    const document = await scan(api, bytes, { name });
    print(describeVerdict(name, document, api));
  }
}

export function showNextStep({ apiUrl, directory, workspaces }: RunningStack): void {
  // This key stays in its file, so that pasting the line keeps it out of the shell's history.
  const authorization = `"Authorization: Bearer $(cat ${shellWord(directory.memberKeyFile)})"`;
  // A browser never sends a fragment, so this one reaches no server's log.
  const signIn = `${apiUrl}/#key=${workspaces[0].adminKey}`;
  say(`
Open the console. This link signs in as an admin, so keep it to yourself:
  ${signIn}

Try next:
  curl -H ${authorization} -F 'file=Hello;filename=hello.txt' '${apiUrl}/v1/documents?wait=10'

The same header downloads a clean file. Every route is in ${apiUrl}/openapi.json
Keys are in ${directory.stackFile}, and logs in ${directory.logs}
Press Ctrl-C to stop.`);
}
