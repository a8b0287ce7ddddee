import { createHash } from 'node:crypto';
import { readFile, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';

/** A version is applied once. A routine (or view) is applied again whenever its file changes. */
export interface Script {
  type: 'version' | 'routine';
  name: string;
  sql: string;
  checksum: string;
  /** The roles that the file grants its routine to. None means that only the owner may call it. */
  grantees: string[];
}

const GRANT = /^GRANT (?:EXECUTE|SELECT) ON .+ TO ([\w, ]+);$/m;
const VIEW = /^CREATE OR \w+ VIEW /m;

/** One dialect's scripts, in the order to apply them. */
export async function readScripts(folder: string): Promise<Script[]> {
  const versions = await readFolder(join(folder, 'versions'), 'version');
  const routines = await readFolder(join(folder, 'routines'), 'routine');
  return [...versions, ...viewsBeforeTheirUsers(routines)];
}

async function readFolder(folder: string, type: Script['type']): Promise<Script[]> {
  const paths = await readdir(folder, { recursive: true });
  return Promise.all(
    paths
      .filter((path) => path.endsWith('.sql'))
      .sort()
      .map(async (path) => {
        // A checkout with Windows line endings must not look like an edit.
        const text = await readFile(join(folder, path), 'utf8');
        const sql = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
        return {
          type,
          name: basename(path, '.sql'),
          sql,
          checksum: createHash('sha256').update(sql).digest('hex'),
          grantees: (type === 'routine' && GRANT.exec(sql)?.[1]?.split(/, */)) || [],
        };
      }),
  );
}

// A routine may call one that does not exist yet, but a view must exist before it is named.
function viewsBeforeTheirUsers(routines: Script[]): Script[] {
  const views = routines.filter((script) => VIEW.test(script.sql));
  const seen = new Set<Script>();
  const ordered = [] as Script[];
  const visit = (script: Script): void => {
    if (seen.has(script)) return;
    seen.add(script);
    const code = script.sql.replace(/--.*/g, '');
    views.filter((view) => new RegExp(`\\b${view.name}\\b`).test(code)).forEach(visit);
    ordered.push(script);
  };
  routines.forEach(visit);
  return ordered;
}
