import { documentTypeOf } from './documents';
import { Survey, mayHoldFiles, type Outline } from './survey';
import { windowsOf } from './unpacking/windows';

/** A file's outline with its final type. It parses the file, so an untrusted one needs the sandbox. */
export async function outlineOfFile(path: string): Promise<Outline> {
  const survey = new Survey();
  for (const { bytes } of windowsOf(path)) survey.add(bytes);
  const outline = await survey.outline();
  const documentType = mayHoldFiles(outline) ? await documentTypeOf(path) : undefined;
  return { ...outline, contentType: documentType ?? outline.contentType };
}
