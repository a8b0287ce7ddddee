import { sasPermissions, type StorageScope } from './resource';
import { sasPeriod } from './sas-period';

/**
 * How a SAS URL differs from the scope that it should give, worded to follow the setting's name.
 * These fields are signed, so they are its effective rights once storage has accepted it.
 */
export function sasMismatch(url: string, scope: StorageScope): string | undefined {
  const parsed = URL.parse(url);
  if (parsed === null || !/^https?:$/.test(parsed.protocol)) return 'is not an http(s) URL';
  const field = (name: string): string | null => parsed.searchParams.get(name);

  if (field('sig') === null) return 'has no signature, and STORAGE_IDENTITY is not set';
  if (field('ss') !== null || field('srt') !== null) return 'reaches the whole account';
  if (
    !parsed.pathname.endsWith(`/${scope.name}`) ||
    (field('sr') === 'c') !== (scope.type === 'container')
  ) {
    return `is not for the ${scope.type} ${scope.name}`;
  }
  const given = field('sp') ?? '';
  const needed = sasPermissions(scope);
  if (sortedLetters(given) !== sortedLetters(needed)) {
    return `has the permissions "${given}", and must have exactly "${needed}"`;
  }
  const expiry = sasPeriod(url)?.expiresOn;
  return expiry && expiry.getTime() < Date.now() ? `expired at ${expiry.toISOString()}` : undefined;
}

const sortedLetters = (letters: string): string => letters.split('').sort().join('');
