import { createDecipheriv, createHash } from 'node:crypto';

export const AES_BLOCK_BYTES = 16;

/** Decrypts a chunk at a time. */
export interface Decipher {
  update(chunk: Buffer): Buffer;
  final(): Buffer;
}

export const hash = (algorithm: string, ...parts: Buffer[]): Buffer =>
  createHash(algorithm).update(Buffer.concat(parts)).digest();

export const identity: Decipher = { update: (chunk) => chunk, final: () => Buffer.alloc(0) };

/** Written out, because OpenSSL 3 no longer offers RC4 by default. It also encrypts. */
export function rc4(key: Uint8Array): Decipher {
  const state = new Uint8Array(256).map((_, index) => index);
  const at = (index: number): number => state[index & 0xff] ?? 0;
  let i = 0;
  let j = 0;
  const swap = (): void => {
    const held = at(i);
    state[i] = at(j);
    state[j] = held;
  };
  for (; i < 256; i++) {
    j = (j + at(i) + (key[i % key.length] ?? 0)) & 0xff;
    swap();
  }
  i = j = 0;
  return {
    ...identity,
    update(chunk) {
      const output = Buffer.allocUnsafe(chunk.length);
      for (let index = 0; index < chunk.length; index++) {
        i = (i + 1) & 0xff;
        j = (j + at(i)) & 0xff;
        swap();
        output[index] = (chunk[index] ?? 0) ^ at(at(i) + at(j));
      }
      return output;
    },
  };
}

/** AES in CBC mode, with the vector first. Like readers, it lets bad padding pass. */
export function aes(key: Buffer): Decipher {
  // Under any vector, only the first block comes out wrong, and that block is the real vector.
  const decipher = createDecipheriv(
    `aes-${key.length * 8}-cbc`,
    key,
    Buffer.alloc(AES_BLOCK_BYTES),
  ).setAutoPadding(false);
  let isFirst = true;
  let lastBlock = Buffer.alloc(0);
  return {
    update(chunk) {
      const blocks = decipher.update(chunk);
      const plain = Buffer.concat([lastBlock, blocks.subarray(isFirst ? AES_BLOCK_BYTES : 0)]);
      isFirst &&= blocks.length === 0;
      lastBlock = plain.subarray(-AES_BLOCK_BYTES);
      return plain.subarray(0, -AES_BLOCK_BYTES);
    },
    final() {
      const padding = lastBlock.at(-1) ?? 0;
      return padding > AES_BLOCK_BYTES
        ? lastBlock
        : lastBlock.subarray(0, AES_BLOCK_BYTES - padding);
    },
  };
}
