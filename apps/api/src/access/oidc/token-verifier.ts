import { DependencyUnavailable, ProxySettings, Settings } from '@mailroom/runtime';
import { Injectable } from '@nestjs/common';
import { errors, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { Problem } from '../../http/problem';
import type { Caller } from '../access';
import { callerOf, claimMissing } from './claims';
import { issuerKeys } from './issuer-keys';
import { readOidcSettings, type OidcSettings } from './oidc-settings';

// Asymmetric only: with a shared secret, whoever can check a token can also make one.
const ALGORITHMS = [
  'RS256',
  'RS384',
  'RS512',
  'PS256',
  'PS384',
  'PS512',
  'ES256',
  'ES384',
  'ES512',
  'EdDSA',
  'Ed25519',
];
const CLOCK_TOLERANCE_SECONDS = 30;

/** Checks the access tokens of one OpenID Connect issuer. */
@Injectable()
export class TokenVerifier {
  private readonly trusted: { oidc: OidcSettings; keys: JWTVerifyGetKey } | undefined;

  constructor(settings: Settings) {
    const oidc = readOidcSettings(settings);
    this.trusted = oidc && { oidc, keys: issuerKeys(oidc, new ProxySettings(settings)) };
  }

  async verify(token: string): Promise<Caller> {
    if (this.trusted === undefined) {
      throw new Problem('key_invalid', 'This API takes keys, not tokens: it has no OIDC_ISSUER.');
    }
    const { oidc, keys } = this.trusted;
    const { payload } = await jwtVerify(token, keys, {
      issuer: oidc.issuer,
      audience: oidc.audiences,
      algorithms: ALGORITHMS,
      requiredClaims: ['exp'],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    }).catch((error: unknown) => {
      throw error instanceof DependencyUnavailable ? error : refusalOf(error);
    });
    return callerOf(payload, oidc);
  }
}

function refusalOf(error: unknown): Problem {
  if (error instanceof errors.JWTExpired) {
    return new Problem('token_expired', 'The token has expired. Get a new one.');
  }
  if (error instanceof errors.JWTClaimValidationFailed) {
    if (error.reason === 'missing') return claimMissing(error.claim);
    if (error.claim === 'aud') {
      return new Problem('token_wrong_audience', "The token's `aud` is not this API.");
    }
    if (error.claim === 'iss') {
      return new Problem('token_wrong_issuer', "The token's `iss` is not this API's issuer.");
    }
  }
  return new Problem('token_invalid', `The token ${flawOf(error)}.`);
}

function flawOf(error: unknown): string {
  if (error instanceof errors.JWTClaimValidationFailed) {
    return error.reason === 'invalid' ? `has a malformed \`${error.claim}\`` : 'is not valid yet';
  }
  if (error instanceof errors.JOSEAlgNotAllowed) return 'is not signed with an asymmetric key';
  if (error instanceof errors.JWSInvalid || error instanceof errors.JWTInvalid) {
    return 'is not a well-formed JWT';
  }
  return "cannot be verified with the issuer's keys";
}
