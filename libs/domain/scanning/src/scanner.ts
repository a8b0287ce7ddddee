import { createReadStream } from 'node:fs';
import {
  Inspector,
  Survey,
  isNamedAsContainer,
  mayHoldFiles,
  partPath,
  type Inspection,
  type Outline,
} from '@mailroom/inspection';
import { withScratchFolder } from '@mailroom/sandbox';
import type { NoVerdict, ScanEngine, ScanResult, Verdict } from './scan-engine';

// A smaller file is kept while the engine reads it. A larger one is read again, if it must be.
const KEPT_BYTES = 4 * 1024 ** 2;

export interface Upload {
  /** The name that it came with. */
  name: string;
  size: number;
  /** Gives the same bytes each time, or throws. */
  open(): Promise<AsyncIterable<Buffer>>;
  /** Whether the caller needs to know if it has active content. */
  examine: boolean;
}

export interface Assessment {
  verdict: Verdict;
  /** Null if the engine stopped before the file's end. */
  contentType: string | null;
  /** Null if it was not examined. */
  activeContent: boolean | null;
}

/**
 * An engine says `clean` of whatever it cannot open. So a file that may hold others is also
 * unpacked in the sandbox, and is clean only if the engine is known to read every format on the way,
 * and passes each part by itself.
 */
export class Scanner {
  private readonly inspector: Inspector;

  /** `program` is the folder of the built sandbox program. */
  constructor(
    private readonly engine: ScanEngine,
    program: string,
  ) {
    this.inspector = new Inspector(program);
  }

  async judge(upload: Upload, signal: AbortSignal): Promise<Assessment | NoVerdict> {
    const survey = new Survey();
    const kept: Buffer[] | undefined = upload.size <= KEPT_BYTES ? [] : undefined;
    async function* surveyed(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
      for await (const chunk of chunks) {
        survey.add(chunk);
        kept?.push(chunk);
        yield chunk;
      }
    }

    const first = await this.engine.scan(surveyed(await upload.open()), signal);
    if (first.status === 'no_verdict') return first;
    const outline = await survey.outline();
    if (outline.size === 0 || outline.size < upload.size) {
      return { verdict: first, contentType: null, activeContent: null };
    }
    if (!this.needsInspection(upload, outline)) {
      return { verdict: first, contentType: outline.contentType, activeContent: null };
    }
    return this.inspect(upload, kept ?? (await upload.open()), first, signal);
  }

  private needsInspection({ name, examine }: Upload, outline: Outline): boolean {
    if (examine || this.engine.reliesOn === 'examination') return true;
    return mayHoldFiles(outline) || isNamedAsContainer(name);
  }

  private inspect(
    upload: Upload,
    content: AsyncIterable<Buffer> | Buffer[],
    first: Verdict,
    signal: AbortSignal,
  ): Promise<Assessment | NoVerdict> {
    // Only the type is wanted of a file that is blocked whatever it holds.
    const isOpen = first.status === 'clean' || isCalledEncrypted(first);
    const isReviewed = isOpen && this.engine.reliesOn !== 'nothing';
    const examine = isOpen && (upload.examine || this.engine.reliesOn === 'examination');

    return withScratchFolder(async (folder) => {
      const request = { folder, name: upload.name, unpack: isReviewed || examine, examine };
      const inspection = await this.inspector.inspect(content, request, signal);
      if (typeof inspection === 'string') {
        if (!isOpen) return { verdict: first, contentType: null, activeContent: null };
        return this.withoutInspection(inspection);
      }
      const verdict = isReviewed ? await this.review(first, inspection, folder, signal) : first;
      if (verdict.status === 'no_verdict') return verdict;
      return { verdict, contentType: inspection.contentType, activeContent: isActive(inspection) };
    });
  }

  private withoutInspection(cause: 'too_large' | 'out_of_time'): Assessment | NoVerdict {
    if (cause === 'out_of_time') {
      return { status: 'no_verdict', category: 'timeout', detail: 'unpacking ran out of time' };
    }
    const verdict = { status: 'unscannable', reason: 'limits_exceeded' } as const;
    return { verdict, contentType: null, activeContent: null };
  }

  private async review(
    first: Verdict,
    inspection: Inspection,
    folder: string,
    signal: AbortSignal,
  ): Promise<ScanResult> {
    const stands = (result: ScanResult, part: number): boolean =>
      result.status !== 'clean' &&
      !(isCalledEncrypted(result) && inspection.unlocked.includes(part));
    if (stands(first, 0)) return first;
    const reason = this.engine.objectionTo(inspection);
    if (reason !== undefined) return { status: 'unscannable', reason };

    // Two readers of one archive can disagree about what it holds, so neither is taken on trust.
    let blocked: Verdict | undefined;
    for (let part = 1; part <= inspection.parts; part++) {
      const result = await this.engine.scan(chunksOf(partPath(folder, part)), signal);
      if (result.status === 'malicious' || result.status === 'no_verdict') return result;
      if (stands(result, part) && !isEmpty(result)) blocked ??= result;
    }
    return blocked ?? { status: 'clean' };
  }
}

// Opened only once it is read, so that an engine which fails first leaves no file open.
async function* chunksOf(path: string): AsyncIterable<Buffer> {
  yield* createReadStream(path) as AsyncIterable<Buffer>;
}

function isCalledEncrypted(result: ScanResult): boolean {
  return result.status === 'unscannable' && result.reason === 'encrypted';
}

function isEmpty(result: ScanResult): boolean {
  return result.status === 'unscannable' && result.reason === 'empty';
}

function isActive({ nature, obstacle }: Inspection): boolean | null {
  if (nature === 'active') return true;
  return nature === null || obstacle !== null ? null : false;
}
