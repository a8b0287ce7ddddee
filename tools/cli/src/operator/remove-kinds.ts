import { containersGiven, readManifests } from '@mailroom/manifest';
import {
  declares,
  dropLeftover,
  findLeftovers,
  markRemoved,
  withoutKinds,
} from '@mailroom/provisioning';
import { Settings } from '@mailroom/runtime';
import type { Lines } from '../terminal';
import { appsFolder } from './installation';
import type { Owner } from './owner';
import { ownerAccount } from './owner-storage';
import { provisionApps, type ProvisionedApps, type Request } from './provision-apps';

export interface Removal {
  kind: string;
  endedJobs: number;
  /** Its container, if that stays for now. */
  keptContainer: string | null;
  /** A built app's manifest still has it. */
  stillDeclared: boolean;
}

/** Each step can be repeated, and finds what is left by itself, so a second run finishes a first. */
export async function removeKinds(
  owner: Owner,
  request: Request,
  kinds: string[],
): Promise<ProvisionedApps & { removed: Removal[] }> {
  const { database, databaseUrl, stores } = request;
  const built = await readManifests(appsFolder());
  const manifests = withoutKinds(built, kinds);
  const { account } = ownerAccount(owner);
  // An app refuses to start with the URL of a container that is gone, so none goes while one may be held.
  const held = manifests.flatMap(({ app }) =>
    stores.flatMap((store) => containersGiven(new Settings(store.read(app)))),
  );

  await markRemoved(database, manifests, kinds);
  const provisioned = await provisionApps({ ...request, manifests });

  const installation = { database, databaseUrl, account, manifests };
  const removed: Removal[] = [];
  for (const leftover of await findLeftovers(installation)) {
    const { kind, idleApp, container } = leftover;
    if (!kinds.includes(kind)) continue;
    const endedJobs = await dropLeftover(installation, leftover);
    if (idleApp) for (const store of stores) store.remove(idleApp.name);

    const isKept = container !== undefined && (container.inUse || held.includes(container.name));
    if (container && !isKept) await account.remove({ type: 'container', name: container.name });
    removed.push({
      kind,
      endedJobs,
      keptContainer: isKept ? container.name : null,
      stillDeclared: declares(built, kind),
    });
  }
  return { ...provisioned, removed };
}

export function describeRemoval(removal: Removal): Lines {
  const { kind, endedJobs, keptContainer, stillDeclared } = removal;
  return [
    `The job kind ${kind} is removed. Jobs cancelled or dismissed: ${endedJobs}.`,
    keptContainer !== null &&
      `The container ${keptContainer} stays for now. \`mailroom doctor\` says when it can go.`,
    stillDeclared &&
      `A built app still declares ${kind}, so the next \`provision\` or \`up\` brings it back. Delete it there.`,
  ];
}
