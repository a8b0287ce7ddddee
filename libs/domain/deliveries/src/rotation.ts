import { SecretUnreadable, type SecretBox } from './secret-box';

export const USUAL_OVERLAP_SECONDS = 24 * 60 * 60;
export const LONGEST_OVERLAP_SECONDS = 7 * USUAL_OVERLAP_SECONDS;

export interface Rotation {
  rotateSecret?: boolean;
  keepOldSecretSeconds?: number;
}

interface SealedSecrets {
  sealedSecret: string;
  oldSealedSecret: string | null;
}

/** How much longer the old secret may sign. Null leaves its time as it is. */
export function overlapSeconds({ rotateSecret, keepOldSecretSeconds }: Rotation): number | null {
  return keepOldSecretSeconds ?? (rotateSecret ? USUAL_OVERLAP_SECONDS : null);
}

/** A webhook's secrets that are in use, the newest first. */
export function openSecrets(
  box: SecretBox,
  sealed: SealedSecrets,
  destinationId: string,
): string[] {
  const secret = box.open(sealed.sealedSecret, destinationId);
  if (sealed.oldSealedSecret === null) return [secret];
  try {
    return [secret, box.open(sealed.oldSealedSecret, destinationId)];
  } catch (error) {
    // Replacing a secret is the cure for one whose key is lost, so the old one must not hold it up.
    if (error instanceof SecretUnreadable) return [secret];
    throw error;
  }
}
