// Loaded into an app before its own code. It answers each message with what a full collection leaves.
process.on('message', () => {
  // Buffers that the first one frees are still counted until the second.
  globalThis.gc();
  globalThis.gc();
  process.send(process.memoryUsage());
});
// It must not keep an app alive that wants to exit.
process.channel.unref();
