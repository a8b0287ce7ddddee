import { createHash } from 'node:crypto';
import { eicar } from '@mailroom/scanning';
import { Random } from './random';

export interface DrillFile {
  file: string;
  content: Buffer;
  infected: boolean;
}

/** One in ten is infected, at its very end. One in fifty takes many packets to send. */
export function makeFile(seed: number, number: number, isText: boolean): DrillFile {
  const random = new Random(`${seed}/file/${number}`);
  const file = `drill-file-${number}.txt`;
  const infected = number % 10 === 3;
  const filler = random.bytes(1 + random.below(random.below(50) === 0 ? 200_000 : 4000));
  const text = Buffer.from(`${file}\n${isText ? '' : '\0\x01\x02'}${filler.toString('hex')}\n`);
  return { file, infected, content: infected ? Buffer.concat([text, eicar()]) : text };
}

/** Each file begins with its name, so that it can be told on the wire. */
export function fileNamedIn(traffic: string): string | undefined {
  return /drill-file-\d+\.txt/.exec(traffic)?.[0];
}

export function numberOf(file: string): number {
  return Number(/\d+/.exec(file)?.[0]);
}

export function sha256(content: Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}
