import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigurationError, type Settings } from '@mailroom/runtime';
import type { Limits } from '@mailroom/sandbox';

export const MAX_TEXT_BYTES = 10_000_000;

export interface ExtractionSettings {
  maxFileBytes: number;
  limits: Limits;
  languageFiles: Record<string, string>;
}

export function readExtractionSettings(settings: Settings, folder: string): ExtractionSettings {
  const read = (name: string, fallback: number, max: number, min = 1): number =>
    settings.integer(name, { default: fallback, min, max });
  return {
    maxFileBytes: read('OCR_MAX_FILE_BYTES', 100_000_000, 1_000_000_000),
    limits: {
      memoryBytes: read('OCR_MEMORY_MB', 1000, 16_000, 100) * 1e6,
      // Below the hour that the manifest gives the job, which would be tried again.
      seconds: read('OCR_TIME_LIMIT_SECONDS', 1800, 3300),
      pages: read('OCR_MAX_PAGES', 500, 10_000),
      pixels: read('OCR_MAX_PIXELS', 50_000_000, 500_000_000),
      resultBytes: MAX_TEXT_BYTES,
    },
    languageFiles: findLanguages(settings, folder),
  };
}

function findLanguages(settings: Settings, builtIn: string): Record<string, string> {
  const languages = (settings.text('OCR_LANGUAGES') ?? 'eng').match(/[^\s,+]+/g) ?? ['eng'];
  const folders = [settings.text('OCR_LANGUAGE_DIR') ?? [], builtIn].flat();

  const find = (language: string): string => {
    const name = `${language}.traineddata`;
    const path = folders
      .flatMap((folder) => [join(folder, name), join(folder, `${name}.gz`)])
      .find((candidate) => existsSync(candidate));
    if (path !== undefined) return realpathSync(path);
    throw new ConfigurationError(
      `OCR_LANGUAGES names "${language}", but there is no ${name} or ${name}.gz in ` +
        `${folders.join(' or ')}. Set OCR_LANGUAGE_DIR to a folder that has one.`,
    );
  };
  return Object.fromEntries(languages.map((language) => [language, find(language)]));
}
