import { Refusal, type Task } from '@mailroom/sandbox/child';
import type { Inspection, InspectionRequest, Nature, Obstacle } from './inspection';
import { natureOf } from './nature';
import { outlineOfFile } from './outline-of-file';
import { Obstructed, Parts } from './unpacking/parts';
import { Unpacker } from './unpacking/unpacker';

/** The sandboxed program: one pass over a file, and over all that it holds. */
export async function inspectFile({ options }: Task<InspectionRequest>): Promise<Inspection> {
  const parts = new Parts(options.folder, options.name);
  const unpacker = new Unpacker(parts);
  const outline = await outlineOfFile(parts.file.path);
  let nature: Nature | null = null;
  let obstacle: Obstacle | null = null;

  try {
    if (options.examine) nature = await natureOf(parts.file, outline.contentType);
    // The list grows as it is walked.
    for (const part of options.unpack ? parts.all : []) {
      const own = part === parts.file ? outline : await outlineOfFile(part.path);
      await unpacker.open(part, own);
      if (nature === 'inert' && unpacker.carriers.has(0)) nature = 'unknown';
      // An archive or an email is as active as anything in it.
      if (nature === 'unknown' && part !== parts.file) {
        if ((await natureOf(part, own.contentType)) === 'active') nature = 'active';
      }
    }
  } catch (error) {
    if (error instanceof Obstructed) obstacle = error.obstacle;
    else if (error instanceof Refusal) obstacle = 'limits_exceeded';
    else throw error;
  }

  return {
    contentType: outline.contentType,
    parts: parts.all.length - 1,
    packings: [...unpacker.packings],
    unlocked: [...unpacker.unlocked],
    obstacle,
    nature,
  };
}
