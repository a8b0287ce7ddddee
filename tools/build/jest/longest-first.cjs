// Jest starts the slowest specs first only if it remembers an earlier run. A fresh checkout would
// start them last, since their files are short, and end with one core idle for minutes.
const { default: Sequencer } = require('@jest/test-sequencer');

const WHOLE_STACKS = /[\\/]tools[\\/](drill|generators|e2e|cli)[\\/]/;

module.exports = class LongestFirst extends Sequencer {
  sort(specs) {
    const rank = ({ path }) => (WHOLE_STACKS.test(path) ? 0 : 1);
    return super.sort(specs).sort((a, b) => rank(a) - rank(b));
  }
};
