const swcOptions = require('./tools/build/swc-options.cjs');

const ESM_ONLY_PACKAGES = [
  '@borewit',
  '@tokenizer',
  'brotli',
  'dfa',
  'entities',
  'file-type',
  'fontkit',
  'jose',
  'linebreak',
  'parse5',
  'png-js',
  'restructure',
  'strtok3',
  'token-types',
  'uint8array-extras',
  'unicode-properties',
  'unicode-trie',
];

const PRODUCTION = '(/tools/production/src/.*|\\.production)\\.spec\\.ts$';
const isProduction = process.env.MAILROOM_TEST_PRODUCTION === 'true';

module.exports = {
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/tools'],
  testRegex: isProduction ? PRODUCTION : '\\.spec\\.ts$',
  testPathIgnorePatterns: ['/node_modules/', ...(isProduction ? [] : [PRODUCTION])],
  globalSetup: '<rootDir>/tools/build/jest/before-run.cjs',
  globalTeardown: '<rootDir>/tools/build/jest/after-run.cjs',
  testEnvironment: '<rootDir>/tools/build/jest/environment.cjs',
  transform: { '\\.[jt]s$': ['@swc/jest', swcOptions] },
  // It offers Jest's resolver no entry point for require().
  moduleNameMapper: { '^file-type$': require.resolve('file-type') },
  transformIgnorePatterns: [`/node_modules/(?!(${ESM_ONLY_PACKAGES.join('|')})/)`],
  // Tests start real servers and processes. The limit only ends a hang; it asserts no speed.
  testTimeout: 300_000,
  // With more, the servers that tests start are so starved that apps take them for dead.
  maxWorkers: '100%',
  testSequencer: '<rootDir>/tools/build/jest/longest-first.cjs',
};
