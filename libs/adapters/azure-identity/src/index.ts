export { IDENTITY_KINDS, tokenSource, type IdentityKind } from './token-source';
