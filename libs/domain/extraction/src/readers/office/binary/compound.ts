import { Bytes } from '@mailroom/inspection/parsers/bytes';
import { CompoundFile } from '@mailroom/inspection/parsers/compound-file';
import { Refusal } from '@mailroom/sandbox/child';
import type { Draft } from '../../draft';

type CompoundWriter = (file: CompoundFile, draft: Draft) => void | Promise<void>;

const BY_STREAM: Record<string, () => Promise<CompoundWriter>> = {
  worddocument: async () => (await import('./word')).writeWord,
  workbook: async () => (await import('./excel')).writeExcel,
  book: async () => (await import('./excel')).writeExcel,
  '__properties_version1.0': async () => (await import('../../mail/outlook')).writeOutlookMessage,
};

export async function writeCompoundFile(bytes: Buffer, draft: Draft): Promise<void> {
  const file = new CompoundFile(Bytes.of(bytes));
  const names = new Set(file.topEntries().map(({ name }) => name));
  // A DOCX, XLSX or PPTX with a password.
  if (names.has('encryptedpackage')) throw new Refusal('encrypted');
  const load = Object.entries(BY_STREAM).find(([name]) => names.has(name))?.[1];
  if (load === undefined) throw new Refusal('unsupported_type');
  const write = await load();
  await write(file, draft);
}
