import { Mailroom } from '@mailroom/client';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import { Option, type Command } from 'commander';
import { chooseDirectory, operatorCommand, type OperatorOptions } from '../operator/owner';
import { patienceMs } from '../patience';
import { DEFAULT_DATA_DIRECTORY } from '../stack/data-directory';
import { readRunningStack } from '../stack/stack-file';
import { findFiles } from '../upload/find-files';
import { uploadFiles } from '../upload/upload-files';

interface UploadOptions extends OperatorOptions {
  url?: string;
}

export function addUpload(program: Command): void {
  operatorCommand(program, 'upload <paths...>')
    .description('upload files and folders, and print their verdicts')
    .addOption(
      new Option(
        '--url <url>',
        'the API, in place of MAILROOM_URL; the key is MAILROOM_KEY',
      ).conflicts('dataDir'),
    )
    .action(async (paths: string[], options: UploadOptions) => {
      const settings = new Settings();
      const files = findFiles(paths, options.dataDir ?? DEFAULT_DATA_DIRECTORY);
      const api = new Mailroom({ ...findApi(options, settings), retryForMs: patienceMs(settings) });
      process.exitCode = await uploadFiles(api, files, options);
    });
}

function findApi(options: UploadOptions, settings: Settings): { url: string; key: string } {
  const url = options.url ?? settings.text('MAILROOM_URL');
  if (options.dataDir === undefined && url !== undefined) {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
      throw new ConfigurationError('--url or MAILROOM_URL must be an http:// or https:// address.');
    }
    return { url, key: settings.secret('MAILROOM_KEY') };
  }
  const stack = readRunningStack(chooseDirectory(options, 'set MAILROOM_URL and MAILROOM_KEY'));
  const key = settings.optionalSecret('MAILROOM_KEY') ?? stack.workspaces[0].memberKey;
  return { url: stack.apiUrl, key };
}
