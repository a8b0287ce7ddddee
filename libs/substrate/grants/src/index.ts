export { GRANT_ISSUER, GRANT_STATUSES, type Grant } from './grant';
export { verifyingKeyOf } from './grant-keys';
export { GrantSigner } from './grant-signer';
export { GrantVerifier, parseEnvelope } from './grant-verifier';
