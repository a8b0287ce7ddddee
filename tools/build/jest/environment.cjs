// In Jest's sandbox, each use of a global such as `Object` or `Map` is a call into Node.js and through
// a proxy. A constant of the same name is found first, at no cost.
const { runInContext } = require('node:vm');
const { TestEnvironment } = require('jest-environment-node');

// Not Date, the timers or others that a test may replace.
const BUILT_INS = `Array, ArrayBuffer, BigInt, Boolean, Buffer, DataView, Error, Function, Int32Array,
  JSON, Map, Math, Number, Object, Promise, Reflect, RegExp, Set, String, Symbol, Uint8Array,
  Uint16Array, Uint32Array, WeakMap, isFinite, isNaN, parseInt`;

module.exports = class QuickGlobals extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
  }
};
