import { inflateRawSync } from 'node:zlib';
import canaries from './packing-canaries.json';

/**
 * For each way of packing, an archive that holds EICAR where only unpacking finds it. The names are
 * those of an inspection's `packings`. libs/domain/scanning/make-canaries.mjs makes them.
 */
export function* packingCanaries(): Iterable<[packing: string, archive: Buffer]> {
  for (const [packing, encoded] of Object.entries(canaries)) {
    yield [packing, inflateRawSync(Buffer.from(encoded, 'base64'))];
  }
}
