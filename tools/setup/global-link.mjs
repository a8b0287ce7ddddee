import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './checkout.mjs';

/**
 * For `npm install --global GIT_URL`, npm prepares a temporary clone with an inner `npm install`
 * that inherits --global, and so links the clone into the package's place. The package would be
 * unpacked through that link and deleted with the clone. This puts an empty folder back.
 *
 * npm would also be unpacking Azurite into that folder meanwhile. It waits only for a package that
 * bundles something, which is why the root package.json bundles this small workspace.
 */
export function undoGlobalLinkToClone() {
  const { _PACOTE_NO_PREPARE_: preparingClone, npm_config_global_prefix: prefix } = process.env;
  if (!preparingClone || !prefix) return;
  const place = join(prefix, 'lib/node_modules/mailroom');
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (!existsSync(place) || realpathSync(place) !== realpathSync(ROOT)) return;
  unlinkSync(place);
  mkdirSync(place);
}
