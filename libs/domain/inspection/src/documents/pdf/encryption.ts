import { createCipheriv, createDecipheriv } from 'node:crypto';
import { Damaged } from '../activity';
import { AES_BLOCK_BYTES, aes, hash, identity, rc4, type Decipher } from './ciphers';
import { Dictionary, Keyword, type Value } from './syntax';

/** What the standard security handler pads a password with. An empty one is all padding. */
export const PASSWORD_PADDING = Buffer.from(
  '28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a',
  'hex',
);

export interface ObjectId {
  number: number;
  generation: number;
}

/** The standard security handler of ISO 32000-2, section 7.6.4, for the empty password. */
export class Encryption {
  private constructor(
    private readonly settings: Dictionary,
    private readonly key: Buffer,
  ) {}

  /** Undefined if the file needs a password or a certificate. `settings` holds no references. */
  static open(settings: Dictionary, fileId: Buffer): Encryption | undefined {
    if (settings.get('Filter') !== 'Standard') return undefined;
    const revision = numberOf(settings.get('R'));
    const key = revision >= 5 ? aes256Key(settings, revision) : md5Key(settings, revision, fileId);
    return key && new Encryption(settings, key);
  }

  decryptString(id: ObjectId, text: Buffer): Buffer {
    const decipher = this.decipher(id, this.settings.get('StrF'));
    return Buffer.concat([decipher.update(text), decipher.final()]);
  }

  /** `cryptFilter` is the one that the stream names for itself, if any. */
  streamDecipher(id: ObjectId, type: Value | undefined, cryptFilter?: Value): Decipher {
    if (type === 'XRef') return identity;
    if (cryptFilter !== undefined) return this.decipher(id, cryptFilter);
    if (type === 'Metadata' && metadataFlags(this.settings).includes(false)) return identity;
    const forFiles = type === 'EmbeddedFile' ? this.settings.get('EFF') : undefined;
    return this.decipher(id, forFiles ?? this.settings.get('StmF'));
  }

  private decipher(id: ObjectId, filter: Value = 'Identity'): Decipher {
    if (numberOf(this.settings.get('V')) < 4) return rc4(objectKey(this.key, id));
    if (filter === 'Identity') return identity;
    switch (cryptFilters(this.settings).get(filter)?.get('CFM') ?? 'None') {
      case 'None':
        return identity;
      case 'V2':
        return rc4(objectKey(this.key, id));
      case 'AESV2':
        return aes(objectKey(this.key, id, 'sAlT'));
      case 'AESV3':
        return aes(this.key);
      default:
        throw new Damaged('The cipher is not known.');
    }
  }
}

export function objectKey(key: Buffer, { number, generation }: ObjectId, salt = ''): Buffer {
  const id = Buffer.of(number, number >> 8, number >> 16, generation, generation >> 8);
  return hash('md5', key, id, Buffer.from(salt)).subarray(0, key.length + 5);
}

const numberOf = (value: Value | undefined): number => (typeof value === 'number' ? value : 0);
const stringOf = (value: Value | undefined): Buffer =>
  Buffer.isBuffer(value) ? value : Buffer.alloc(0);

function cryptFilters(settings: Dictionary): Map<Value, Dictionary> {
  const filters = settings.get('CF');
  const entries = filters instanceof Dictionary ? filters.entries : [];
  return new Map(
    entries.flatMap(([name, filter]) => (filter instanceof Dictionary ? [[name, filter]] : [])),
  );
}

/** The standard puts /EncryptMetadata at the top. Signing tools put it in the crypt filter. */
function metadataFlags(settings: Dictionary): boolean[] {
  if (numberOf(settings.get('V')) < 4) return [];
  return [settings, ...cryptFilters(settings).values()]
    .map((dictionary) => dictionary.get('EncryptMetadata'))
    .flatMap((flag) => (flag instanceof Keyword ? [flag.word !== 'false'] : []));
}

/** Revisions 2 to 4. Writers differ on two inputs, so the check value picks among them. */
function md5Key(settings: Dictionary, revision: number, fileId: Buffer): Buffer | undefined {
  const permissions = Buffer.alloc(4);
  permissions.writeInt32LE(numberOf(settings.get('P')) | 0);
  const owner = stringOf(settings.get('O')).subarray(0, 32);
  const stated = numberOf(settings.get('Length'));
  const lengths = [stated >= 40 ? stated >> 3 : stated, 16, 5].filter((n) => n >= 5 && n <= 16);

  for (const length of lengths) {
    for (const clearMetadata of [Buffer.alloc(0), Buffer.alloc(4, 0xff)]) {
      const key = stretch([PASSWORD_PADDING, owner, permissions, fileId, clearMetadata], {
        revision,
        length,
      });
      const check = checkValue(key, revision, fileId);
      if (check.equals(stringOf(settings.get('U')).subarray(0, check.length))) return key;
    }
  }
  return undefined;
}

export function stretch(
  inputs: Buffer[],
  { revision, length }: { revision: number; length: number },
): Buffer {
  let key = hash('md5', ...inputs).subarray(0, length);
  for (let round = 0; revision >= 3 && round < 50; round++) {
    key = hash('md5', key).subarray(0, length);
  }
  return key;
}

/** What /U starts with when the key is right. */
export function checkValue(key: Buffer, revision: number, fileId: Buffer): Buffer {
  if (revision < 3) return rc4(key).update(PASSWORD_PADDING);
  let value = hash('md5', PASSWORD_PADDING, fileId);
  for (let round = 0; round < 20; round++) {
    value = rc4(key.map((byte) => byte ^ round)).update(value);
  }
  return value;
}

/** Revisions 5 and 6. */
function aes256Key(settings: Dictionary, revision: number): Buffer | undefined {
  const user = stringOf(settings.get('U'));
  const digest = (salt: Buffer): Buffer => (revision === 5 ? hash('sha256', salt) : harden(salt));
  if (!digest(user.subarray(32, 40)).equals(user.subarray(0, 32))) return undefined;
  return createDecipheriv('aes-256-cbc', digest(user.subarray(40, 48)), Buffer.alloc(16))
    .setAutoPadding(false)
    .update(stringOf(settings.get('UE')).subarray(0, 32));
}

/** The standard's algorithm 2.B. */
function harden(salt: Buffer): Buffer {
  let key = hash('sha256', salt);
  for (let round = 1; ; round++) {
    const mixed = createCipheriv('aes-128-cbc', key.subarray(0, 16), key.subarray(16, 32))
      .setAutoPadding(false)
      .update(Buffer.alloc(key.length * 64, key));
    const choice = mixed.subarray(0, AES_BLOCK_BYTES).reduce((sum, byte) => sum + byte, 0) % 3;
    key = hash(`sha${256 + 128 * choice}`, mixed);
    if (round >= 64 && mixed.readUInt8(mixed.length - 1) <= round - 32) return key.subarray(0, 32);
  }
}
