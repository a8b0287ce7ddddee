const { openRunFolder } = require('../../../libs/testing/src/run-folder');
const { findSqlServer } = require('../../conformance/src/sql-server/find-sql-server');

module.exports = async function beforeRun(config) {
  // Jest's global set-up and tear-down share nothing else.
  globalThis.afterRun = [openRunFolder(), await findSqlServer(config)];
};
