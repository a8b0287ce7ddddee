import { Previewer } from '@mailroom/extraction';
import {
  FileOutput,
  JobFailure,
  JobHandler,
  SkipJob,
  type CleanContentJob,
} from '@mailroom/worker';

@JobHandler('preview')
export class Preview {
  constructor(private readonly previewer: Previewer) {}

  async run(job: CleanContentJob): Promise<FileOutput> {
    const file = { ...(await job.describeContent()), open: () => job.openContent() };
    const preview = await this.previewer.draw(file, job.signal);
    if (preview.status === 'drawn') return new FileOutput(preview.bytes, preview.contentType);
    // A busy host may be to blame, so an operator hears of it and can retry.
    if (preview.reason === 'time_limit') throw new JobFailure('time_limit', { permanent: true });
    throw new SkipJob(preview.reason, preview.detail);
  }
}
