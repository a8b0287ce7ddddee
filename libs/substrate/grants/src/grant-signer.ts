import { parseKeys } from '@mailroom/manifest';
import type { Settings } from '@mailroom/runtime';
import { CompactSign } from 'jose';
import { GRANT_ALGORITHM, GRANT_TYPE, type Grant } from './grant';
import { keyIdOf, privateKeyOf, verifyingKeyOf } from './grant-keys';

const SETTING = 'GRANT_SIGNING_KEYS';

/** Signs grants under the newest key. */
export class GrantSigner {
  private readonly list: () => string;

  constructor(settings: Settings) {
    this.list = settings.rotatingSecret(SETTING);
    parseKeys(SETTING, this.list());
  }

  sign(grant: Grant<unknown>): Promise<string> {
    const [secret = ''] = parseKeys(SETTING, this.list());
    const kid = keyIdOf(verifyingKeyOf(secret));
    return new CompactSign(Buffer.from(JSON.stringify(grant)))
      .setProtectedHeader({ alg: GRANT_ALGORITHM, typ: GRANT_TYPE, kid })
      .sign(privateKeyOf(secret));
  }
}
