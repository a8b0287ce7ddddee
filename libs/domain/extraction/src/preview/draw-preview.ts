import type { Task } from '@mailroom/sandbox/child';
import { blamingFile } from '../readers/engine';
import type { PreviewOptions } from './options';

// Each file has a new process, which loads only the engine that it needs.
const DRAWERS = {
  pdf: async () => (await import('./pdf-preview')).previewPdf,
  image: async () => (await import('./picture-preview')).previewPicture,
};

/** The half of a preview that runs in the sandbox. It gives the image in base64. */
export async function drawPreview(task: Task<PreviewOptions>): Promise<string> {
  const draw = await DRAWERS[task.options.format]();
  return (await blamingFile(() => draw(task))).toString('base64');
}
