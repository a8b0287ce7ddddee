import { createHash, randomBytes } from 'node:crypto';
import { eicar } from '@mailroom/scanning';

/** A file to upload, and what a correct pipeline says about it. */
export interface Sample {
  chunks: Buffer[];
  size: number;
  sha256: string;
  verdict: 'clean' | 'malicious';
}

const INFECTED_EVERY = 25;
const BLOCK_BYTES = 1_000_000;

/** All different, so clamd's cache never helps. Some end in EICAR, so a scan cannot be skipped. */
export function smallSamples(count: number, size: number): Sample[] {
  return Array.from({ length: count }, (_, index) => {
    const content = unrecognizable(size);
    if ((index + 1) % INFECTED_EVERY !== 0) return sampleOf([content], 'clean');
    const malware = eicar();
    malware.copy(content, size - malware.length);
    return sampleOf([content], 'malicious');
  });
}

/** One block many times over, so that it takes no memory here. */
export function largeSample(size: number): Sample {
  const blocks = new Array<Buffer>(Math.ceil(size / BLOCK_BYTES));
  return sampleOf(blocks.fill(unrecognizable(BLOCK_BYTES)), 'clean');
}

// A random start would now and then be some format's magic number, and be parsed as that format.
function unrecognizable(size: number): Buffer {
  return randomBytes(size).fill(1, 0, 16);
}

function sampleOf(chunks: Buffer[], verdict: Sample['verdict']): Sample {
  const hash = createHash('sha256');
  for (const chunk of chunks) hash.update(chunk);
  const size = chunks.reduce((total, chunk) => total + chunk.length, 0);
  return { chunks, size, sha256: hash.digest('hex'), verdict };
}
