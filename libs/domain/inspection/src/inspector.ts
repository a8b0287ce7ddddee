import { writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { runSandboxed, type Limits } from '@mailroom/sandbox';
import {
  MAX_PARTS,
  NATURES,
  OBSTACLES,
  partPath,
  type Inspection,
  type InspectionRequest,
} from './inspection';

const LIMITS: Limits = {
  memoryBytes: 1024 ** 3,
  seconds: 600,
  resultBytes: 1e6,
  // It decodes no page and no picture.
  pages: 0,
  pixels: 0,
};
const MEDIA_TYPE = /^(?=.{3,128}$)[\w.+-]+\/[\w.+-]+$/;

/** `out_of_time` depends on load, so it says nothing about the file. */
type InspectionOutcome = Inspection | 'too_large' | 'out_of_time';

/** Has a file parsed and unpacked by the program in `@mailroom/inspection/sandboxed`. */
export class Inspector {
  /** `program` is the folder that the app's build put it in. */
  constructor(private readonly program: string) {}

  async inspect(
    content: AsyncIterable<Buffer> | Iterable<Buffer>,
    request: InspectionRequest,
    signal: AbortSignal,
  ): Promise<InspectionOutcome> {
    await writeFile(partPath(request.folder, 0), content, { signal });
    const outcome = await runSandboxed({
      folder: this.program,
      scratch: request.folder,
      options: request,
      input: Readable.from([]),
      limits: LIMITS,
      signal,
    });
    if (outcome.status === 'refused') {
      return outcome.reason === 'time_limit' ? 'out_of_time' : 'too_large';
    }
    if (isInspection(outcome.result)) return outcome.result;
    throw new Error('The sandbox replied with something other than an inspection.');
  }
}

function isInspection(value: unknown): value is Inspection {
  const { contentType, parts, packings, unlocked, obstacle, nature } = (value ?? {}) as Inspection;
  return (
    typeof contentType === 'string' &&
    MEDIA_TYPE.test(contentType) &&
    Number.isInteger(parts) &&
    parts <= MAX_PARTS &&
    Array.isArray(packings) &&
    Array.isArray(unlocked) &&
    (obstacle === null || OBSTACLES.includes(obstacle)) &&
    (nature === null || NATURES.includes(nature))
  );
}
