import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { parseKeys } from '@mailroom/manifest';
import type { Settings } from '@mailroom/runtime';

const SETTING = 'SECRET_ENCRYPTION_KEYS';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export class SecretUnreadable extends Error {
  override readonly name = 'SecretUnreadable';
}

/** Encrypts stored secrets under the newest key, and reads them under any. */
export class SecretBox {
  private readonly list: () => string;

  constructor(settings: Settings) {
    this.list = settings.rotatingSecret(SETTING);
    parseKeys(SETTING, this.list());
  }

  /** How every secret under the newest key begins. */
  get newestKeyId(): string {
    return keyId(this.newestKey());
  }

  /** Bound to its owner's id, so that a copy in another row cannot be read. */
  seal(secret: string, ownerId: string): string {
    const key = this.newestKey();
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, cipherKey(key), nonce).setAAD(Buffer.from(ownerId));
    const parts = [nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()];
    return `${keyId(key)}.${Buffer.concat(parts).toString('base64url')}`;
  }

  open(sealed: string, ownerId: string): string {
    const [id = '', encoded = ''] = sealed.split('.');
    const key = parseKeys(SETTING, this.list()).find((candidate) => keyId(candidate) === id);
    if (key === undefined) {
      throw new SecretUnreadable(
        `The secret of ${ownerId} is under the key ${id}, which ${SETTING} lacks.`,
      );
    }

    const bytes = Buffer.from(encoded, 'base64url');
    try {
      const nonce = bytes.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, cipherKey(key), nonce, { authTagLength: TAG_BYTES })
        .setAAD(Buffer.from(ownerId))
        .setAuthTag(bytes.subarray(-TAG_BYTES));
      const secret = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
      return Buffer.concat([secret, decipher.final()]).toString();
    } catch {
      throw new SecretUnreadable(`The stored secret of ${ownerId} has been altered.`);
    }
  }

  private newestKey(): string {
    return parseKeys(SETTING, this.list())[0] ?? '';
  }
}

const derive = (key: string, purpose: string, bytes: number): Buffer =>
  Buffer.from(hkdfSync('sha256', key, 'mailroom stored secrets', purpose, bytes));
const keyId = (key: string): string => derive(key, 'id', 6).toString('hex');
const cipherKey = (key: string): Buffer => derive(key, CIPHER, 32);
