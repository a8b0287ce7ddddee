import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The installation is at fault, and not the file. */
export class EngineFault extends Error {
  override readonly name = 'EngineFault';
}

/** Starts an engine from the WebAssembly file that the build put beside the program. */
export async function loadEngine<Engine>(
  file: string,
  start: (wasmBinary: ArrayBuffer) => Promise<Engine>,
): Promise<Engine> {
  try {
    return await start(new Uint8Array(readFileSync(join(__dirname, file))).buffer);
  } catch (error) {
    throw new EngineFault(`${file} did not start: ${String(error)}`);
  }
}
