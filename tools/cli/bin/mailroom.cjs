#!/usr/bin/env node
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const bundle = join(__dirname, '../../../dist/tools/cli/main.js');

if (existsSync(bundle)) {
  require(bundle);
} else {
  console.error('mailroom: This copy has not been built. Run `npm run prepare` in its checkout.');
  process.exitCode = 2;
}
