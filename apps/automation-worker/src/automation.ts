import { text } from 'node:stream/consumers';
import { JobHandler, type CleanContentJob } from '@mailroom/worker';

@JobHandler('automation')
export class Automation {
  async run(job: CleanContentJob): Promise<{ words: number }> {
    const body = await text(await job.openContent());
    return { words: body.split(/\s+/).filter(Boolean).length };
  }
}
