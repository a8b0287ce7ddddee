import { Database, type DatabaseOptions } from '@mailroom/database';
import { ConfigurationError, Settings } from '@mailroom/runtime';
import type { Command } from 'commander';
import { DEFAULT_DATA_DIRECTORY, DataDirectory } from '../stack/data-directory';
import { readRunningStack } from '../stack/stack-file';

export interface OperatorOptions {
  dataDir?: string;
  json?: boolean;
}

/** The credentials that may migrate and provision. No app ever holds them. */
export interface Owner {
  databaseUrl: string;
  /** A function, because most commands need no storage. */
  storageConnectionString(): string;
  /** Set if the credentials are a local stack's. */
  directory?: DataDirectory;
}

/** Adds a command with the options that all operator commands share. */
export function operatorCommand(parent: Command, nameAndArguments: string): Command {
  return parent
    .command(nameAndArguments)
    .option('--data-dir <dir>', 'use this local stack, and not credentials from the environment')
    .option('--json', 'print the result as JSON');
}

/** From --data-dir, or else the environment, or else the stack in the default directory. */
export function findOwner(options: OperatorOptions): Owner {
  const settings = new Settings();
  if (options.dataDir === undefined && settings.names().includes('DATABASE_URL')) {
    return {
      databaseUrl: settings.secret('DATABASE_URL'),
      storageConnectionString: () => settings.secret('STORAGE_CONNECTION_STRING'),
    };
  }
  const directory = chooseDirectory(options, 'set DATABASE_URL');
  const { owner } = readRunningStack(directory);
  return {
    databaseUrl: owner.databaseUrl,
    storageConnectionString: () => owner.storageConnectionString,
    directory,
  };
}

export function chooseDirectory(options: OperatorOptions, alternative: string): DataDirectory {
  const directory = new DataDirectory(options.dataDir ?? DEFAULT_DATA_DIRECTORY);
  if (options.dataDir !== undefined || directory.exists()) return directory;
  throw new ConfigurationError(`Give --data-dir for a local stack, or ${alternative}.`);
}

export function withOwnerDatabase<Result>(
  options: OperatorOptions,
  use: (database: Database) => Promise<Result>,
): Promise<Result> {
  return withDatabase(findOwner(options).databaseUrl, use);
}

export async function withDatabase<Result>(
  url: string,
  use: (database: Database) => Promise<Result>,
  options: DatabaseOptions = {},
): Promise<Result> {
  const database = await Database.connect(url, options);
  try {
    return await use(database);
  } finally {
    await database.close();
  }
}
