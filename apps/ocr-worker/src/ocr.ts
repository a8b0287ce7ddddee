import { Extractor } from '@mailroom/extraction';
import {
  JobFailure,
  JobHandler,
  SkipJob,
  TextOutput,
  type CleanContentJob,
} from '@mailroom/worker';

@JobHandler('ocr')
export class Ocr {
  readonly revision = 2;

  constructor(private readonly extractor: Extractor) {}

  async run(job: CleanContentJob): Promise<TextOutput> {
    const file = { ...(await job.describeContent()), open: () => job.openContent() };
    const extraction = await this.extractor.extract(file, job.signal);
    if (extraction.status === 'extracted') return new TextOutput(extraction.pages);
    // A busy host may be to blame, so an operator hears of it and can retry.
    if (extraction.reason === 'time_limit') throw new JobFailure('time_limit', { permanent: true });
    throw new SkipJob(extraction.reason, extraction.detail);
  }
}
