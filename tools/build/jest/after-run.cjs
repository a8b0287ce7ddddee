module.exports = async function afterRun() {
  for (const cleanUp of globalThis.afterRun) await cleanUp?.();
};
