import { text } from 'node:stream/consumers';
import { JobHandler, type CleanContentJob } from '@mailroom/worker';

@JobHandler('ocr')
export class Ocr {
  async run(job: CleanContentJob): Promise<{ words: number }> {
    const body = await text(await job.openContent());
    return { words: body.split(/\s+/).filter(Boolean).length };
  }
}
