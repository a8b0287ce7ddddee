import {
  checkCapabilityNames,
  containersOf,
  readManifests,
  storageScopesOf,
  withCapabilities,
} from '@mailroom/manifest';
import { azureRoleTemplate, roleAssignments, type RoleAssignment } from '@mailroom/storage';
import type { Command } from 'commander';
import { appsFolder } from '../operator/installation';
import { print, report } from '../terminal';

interface RolesOptions {
  json?: boolean;
  template?: boolean;
  grant?: string[];
}

export function addRoles(program: Command): void {
  program
    .command('roles')
    .description("list the Azure rights that each app's identity needs on the storage account")
    .option('--json', 'print the result as JSON')
    .option('--template', 'print an ARM template that assigns them')
    .option('--grant <capabilities...>', 'include what these optional capabilities need')
    .action(async ({ grant = [], ...options }: RolesOptions) => {
      const declared = await readManifests(appsFolder());
      checkCapabilityNames(declared, grant);
      const manifests = declared.map((manifest) => withCapabilities(manifest, grant));
      const kinds = manifests.flatMap((manifest) => manifest.kinds.map(({ kind }) => kind));
      const items = manifests.flatMap((manifest) =>
        roleAssignments(manifest.app, storageScopesOf(manifest, kinds, containersOf(manifests))),
      );
      if (options.template) print(JSON.stringify(azureRoleTemplate(items)));
      else report(options, { items }, items.flatMap(describe));
    });
}

function describe({ app, resource, actions, condition }: RoleAssignment): string[] {
  const details = condition === undefined ? actions : [...actions, `if ${condition}`];
  return [`${app} on ${resource}`, ...details.map((line) => `  ${line}`)];
}
