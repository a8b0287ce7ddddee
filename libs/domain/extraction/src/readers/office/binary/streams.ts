import type { CompoundFile } from '@mailroom/inspection/parsers/compound-file';
import { Refusal } from '@mailroom/sandbox/child';

/** `name` is in lower case. */
export function streamOf(
  file: CompoundFile,
  name: string,
  among = file.topEntries(),
): Buffer | undefined {
  const entry = among.find((candidate) => candidate.name === name);
  if (entry === undefined) return undefined;
  if (entry.size === 0) return Buffer.alloc(0);
  const bytes = file.read(entry);
  if (bytes.size < entry.size) throw new Refusal('corrupt');
  return bytes.upTo(0, bytes.size);
}
