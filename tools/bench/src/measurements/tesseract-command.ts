import { execFile, spawnSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Scan } from '@mailroom/extraction/samples';
import { withScratchFolder } from '@mailroom/sandbox';

export function hasTesseract(): boolean {
  const isInstalled = spawnSync('tesseract', ['--version']).status === 0;
  if (!isInstalled) console.error('Leaving out the tesseract command, which is not installed.');
  return isInstalled;
}

/** One run of the command, in English and on one thread, over that many copies of the page. */
export function readWithTesseract(
  { width, height, data }: Scan,
  pages: number,
  signal: AbortSignal,
): Promise<string[]> {
  return withScratchFolder(async (cwd) => {
    await writeFile(join(cwd, 'page.pgm'), [Buffer.from(`P5 ${width} ${height} 255\n`), data]);
    await writeFile(join(cwd, 'pages.txt'), 'page.pgm\n'.repeat(pages));
    const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
    const command = ['pages.txt', 'stdout', '--dpi', '300'];
    const { stdout } = await promisify(execFile)('tesseract', command, { cwd, env, signal });
    return stdout.split('\f');
  });
}
