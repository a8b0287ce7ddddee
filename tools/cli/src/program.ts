import { join } from 'node:path';
import { installationRoot, readJsonFile } from '@mailroom/local-services';
import { Command } from 'commander';
import { addAuditRetention } from './commands/audit-retention';
import { addBackfill } from './commands/backfill';
import { addExplain } from './commands/explain';
import { addJobs } from './commands/jobs';
import { addDoctor } from './commands/doctor';
import { addKey } from './commands/key';
import { addMigrate } from './commands/migrate';
import { addPause } from './commands/pause';
import { addPoison } from './commands/poison';
import { addProvision } from './commands/provision';
import { addReconcile } from './commands/reconcile';
import { addReports } from './commands/reports';
import { addRescan } from './commands/rescan';
import { addRestored } from './commands/restored';
import { addRoles } from './commands/roles';
import { addShields } from './commands/shields';
import { addUp } from './commands/up';
import { addUpload } from './commands/upload';
import { addWorkspace } from './commands/workspace';

const { version } = readJsonFile(join(installationRoot(), 'package.json')) as { version: string };

export const program = new Command('mailroom')
  .description('Takes in untrusted documents, scans them, and serves only the clean ones.')
  .version(version)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

const COMMANDS = [
  addUp,
  addUpload,
  addMigrate,
  addProvision,
  addRoles,
  addReconcile,
  addWorkspace,
  addKey,
  addDoctor,
  addRescan,
  addBackfill,
  addRestored,
  addShields,
  addExplain,
  addJobs,
  addReports,
  addPause,
  addAuditRetention,
  addPoison,
];
for (const add of COMMANDS) add(program);
