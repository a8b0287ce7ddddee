export { AddressGuard, AddressRefused } from './http/address-guard';
export { readAnswer, readObservation, type Reading } from './http/answers';
export { DestinationClient, NoAnswer, type Answer } from './http/destination-client';
export * from './platform-webhook';
export * from './reads';
export { resealSecrets } from './reseal';
export * from './routines';
export { SecretBox, SecretUnreadable } from './secret-box';
export { newSecret, signatureHeaders, verifySignature, type SignatureCheck } from './signatures';
