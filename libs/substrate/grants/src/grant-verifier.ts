import { parseKeys } from '@mailroom/manifest';
import { ConfigurationError, type Settings } from '@mailroom/runtime';
import { compactVerify, decodeProtectedHeader } from 'jose';
import { GRANT_ALGORITHM, GRANT_ISSUER, GRANT_TYPE, type Grant } from './grant';
import { keyIdOf, publicKeyOf } from './grant-keys';

const SETTING = 'GRANT_VERIFYING_KEYS';

/** A signed grant of which nothing is believed yet. */
interface Envelope {
  signed: string;
  keyId: string;
}

type Proof<Scope> =
  | { outcome: 'verified'; grant: Grant<Scope> }
  | { outcome: 'key_unknown' | 'proof_invalid' | 'issuer_not_trusted' };

/** Undefined for anything but a JWS of the one type and algorithm that grants have. */
export function parseEnvelope(signed: string): Envelope | undefined {
  try {
    const { alg, typ, kid: keyId } = decodeProtectedHeader(signed);
    return alg === GRANT_ALGORITHM && typ === GRANT_TYPE && keyId ? { signed, keyId } : undefined;
  } catch {
    return undefined;
  }
}

/** Proves who wrote a grant. Whether it still holds is for its operation and SQL to say. */
export class GrantVerifier {
  private readonly list: () => string;

  constructor(settings: Settings) {
    this.list = settings.rotatingSecret(SETTING);
    if (!parseKeys(SETTING, this.list()).every((key) => /^[\w-]{43}$/.test(key))) {
      throw new ConfigurationError(`${SETTING} must be as \`mailroom provision\` writes it.`);
    }
  }

  /** The scope has the caller's type only once the caller has checked the grant's operation. */
  async verify<Scope>({ signed, keyId }: Envelope): Promise<Proof<Scope>> {
    const key = parseKeys(SETTING, this.list()).find((candidate) => keyIdOf(candidate) === keyId);
    if (key === undefined) return { outcome: 'key_unknown' };

    const options = { algorithms: [GRANT_ALGORITHM] };
    const proof = await compactVerify(signed, publicKeyOf(key), options).catch(() => undefined);
    if (proof === undefined) return { outcome: 'proof_invalid' };

    const grant = JSON.parse(Buffer.from(proof.payload).toString()) as Grant<Scope>;
    return grant.issuer === GRANT_ISSUER
      ? { outcome: 'verified', grant }
      : { outcome: 'issuer_not_trusted' };
  }
}
