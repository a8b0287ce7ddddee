import type { Mailroom } from '@mailroom/client';
import { writePrivateFile } from '@mailroom/local-services';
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

export function showNextStep(stack: RunningStack): void {
  const { apiUrl, directory } = stack;
  // This key stays in its file, so that pasting the line keeps it out of the shell's history.
  const authorization = `"Authorization: Bearer $(cat ${shellWord(directory.memberKeyFile)})"`;
  say(`
${offerSignIn(stack, process.stderr)}

Try next:
  curl -H ${authorization} -F 'file=Hello;filename=hello.txt' '${apiUrl}/v1/documents?wait=10'

The same header downloads a clean file. Every route is in ${apiUrl}/openapi.json
Keys are in ${directory.stackFile}, and logs in ${directory.logs}
Press Ctrl-C to stop.`);
}

/** A pipe or a file is kept and passed around, so only a terminal is shown the key. */
export function offerSignIn(
  { apiUrl, directory, workspaces }: RunningStack,
  stream: { isTTY?: boolean },
): string {
  // A browser never sends a fragment, so this one reaches no server's log.
  const link = `${apiUrl}/#key=${workspaces[0].adminKey}`;
  writePrivateFile(directory.signInFile, `${link}\n`);
  return stream.isTTY
    ? `Open the console. This link signs in as an admin, so keep it to yourself:\n  ${link}`
    : `The console is at ${apiUrl}. For a link that signs in as an admin, run:\n  cat ${shellWord(directory.signInFile)}`;
}
