import { createHmac, timingSafeEqual } from 'node:crypto';
import { parseKeys } from '@mailroom/capability';
import { Settings } from '@mailroom/runtime';
import { Injectable } from '@nestjs/common';
import { Problem } from '../http/problem';

const SETTING = 'LINK_SIGNING_KEYS';

interface Target {
  workspaceId: string;
  documentId: string;
  /** In milliseconds since 1970. */
  expiresAt: number;
}

/** All that each kind of link allows. Links outlive a release, so a field keeps its meaning. */
export interface Links {
  upload: Target & { maxBytes: number; externalId?: string };
  download: Target & { version: number; output?: string; inline: boolean };
}

/** Signs a link's terms under the newest key, and believes them under any. Nothing is stored. */
@Injectable()
export class LinkSigner {
  private readonly list: () => string;

  constructor(settings: Settings) {
    this.list = settings.rotatingSecret(SETTING);
    this.keys();
  }

  sign<Kind extends keyof Links>(kind: Kind, link: Links[Kind]): string {
    const terms = Buffer.from(JSON.stringify(link)).toString('base64url');
    return tokenOf(kind, terms, this.keys()[0] ?? '');
  }

  verify<Kind extends keyof Links>(kind: Kind, token: string): Links[Kind] {
    const [terms = ''] = token.split('.');
    const given = Buffer.from(token);
    // As text, since base64 has several spellings of the same bytes.
    const isSigned = this.keys()
      .map((key) => Buffer.from(tokenOf(kind, terms, key)))
      .some((signed) => signed.length === given.length && timingSafeEqual(signed, given));
    if (!isSigned) {
      throw new Problem(
        'link_invalid',
        'This link was altered or cut short, or its signing key is retired. Ask for a new one.',
      );
    }

    const link = JSON.parse(Buffer.from(terms, 'base64url').toString()) as Links[Kind];
    if (Date.now() < link.expiresAt) return link;
    const time = new Date(link.expiresAt).toISOString();
    throw new Problem('link_expired', `This link expired at ${time}. Ask for a new one.`);
  }

  private keys(): string[] {
    return parseKeys(SETTING, this.list());
  }
}

// The kind is signed too, so that a download link cannot be used to upload, or the reverse.
function tokenOf(kind: keyof Links, terms: string, key: string): string {
  return `${terms}.${createHmac('sha256', key).update(`${kind}.${terms}`).digest('base64url')}`;
}
