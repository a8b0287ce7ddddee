import { existsSync, realpathSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { ConfigurationError, type Settings } from '@mailroom/runtime';
import type { Limits } from '@mailroom/sandbox';
import { BUILT_IN_MODEL } from './formats';
import { MAX_TEXT_BYTES } from './page';

const BUILT_IN_LANGUAGES = [BUILT_IN_MODEL, 'eng', 'deu', 'fra', 'spa', 'ita', 'por'];

export interface ExtractionSettings {
  maxFileBytes: number;
  cores: number;
  limits: Limits;
  languageFiles: Record<string, string>;
}

export function readExtractionSettings(settings: Settings, folder: string): ExtractionSettings {
  const read = (name: string, fallback: number, max: number, min = 1): number =>
    settings.integer(name, { default: fallback, min, max });
  return {
    maxFileBytes: read('OCR_MAX_FILE_BYTES', 250_000_000, 1_000_000_000),
    cores: read('OCR_CORES', availableParallelism(), 1024),
    limits: {
      memoryBytes: read('OCR_MEMORY_MB', 2000, 16_000, 100) * 1e6,
      // Below the hour that the manifest gives the job, which would be tried again.
      seconds: read('OCR_TIME_LIMIT_SECONDS', 1800, 3300),
      pages: read('OCR_MAX_PAGES', 10_000, 100_000),
      pixels: read('OCR_MAX_PIXELS', 250_000_000, 500_000_000),
      // As JSON, a quote or a line feed takes two bytes.
      resultBytes: 2 * MAX_TEXT_BYTES + 10_000_000,
    },
    languageFiles: findLanguages(settings, folder),
  };
}

function findLanguages(settings: Settings, builtIn: string): Record<string, string> {
  const languages = settings.text('OCR_LANGUAGES')?.match(/[^\s,+]+/g) ?? [BUILT_IN_MODEL];
  const folder = settings.text('OCR_LANGUAGE_DIR');

  const find = (language: string): [name: string, path: string] => {
    const name = `${language}.traineddata`;
    const own = folder === undefined ? [] : [join(folder, name), join(folder, `${name}.gz`)];
    const path = own.find((candidate) => existsSync(candidate));
    if (path !== undefined) return [language, realpathSync(path)];
    if (BUILT_IN_LANGUAGES.includes(language)) {
      return [BUILT_IN_MODEL, realpathSync(join(builtIn, `${BUILT_IN_MODEL}.traineddata`))];
    }
    throw new ConfigurationError(
      `OCR_LANGUAGES names "${language}", which is not built in, and there is no ${name} or ` +
        `${name}.gz in OCR_LANGUAGE_DIR. Set it to a folder that has one.`,
    );
  };
  return Object.fromEntries(languages.map(find));
}
