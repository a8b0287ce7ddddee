import { createHash, randomBytes } from 'node:crypto';
import { eicar } from '@mailroom/scanning';
import { writeDocx } from './real-files/docx';
import { newLetter } from './real-files/letter';
import { writePdf } from './real-files/pdf';

/** A file to upload, and what a correct pipeline says about it. */
export interface Sample {
  name: string;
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

/** PDFs and Word files by turns, all different, all clean, and each a little under 100 KB. */
export async function realSamples(count: number): Promise<Sample[]> {
  const samples: Sample[] = [];
  while (samples.length < count) {
    const isPdf = samples.length % 2 === 0;
    const content = isPdf ? await writePdf(newLetter()) : writeDocx(newLetter());
    samples.push(sampleOf([content], 'clean', isPdf ? 'sample.pdf' : 'sample.docx'));
  }
  return samples;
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

function sampleOf(chunks: Buffer[], verdict: Sample['verdict'], name = 'sample.bin'): Sample {
  const hash = createHash('sha256');
  for (const chunk of chunks) hash.update(chunk);
  const size = chunks.reduce((total, chunk) => total + chunk.length, 0);
  return { name, chunks, size, sha256: hash.digest('hex'), verdict };
}
