import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Refusal, isOutOfMemory } from '@mailroom/sandbox/child';

/** The installation is at fault, and not the file. */
export class EngineFault extends Error {
  override readonly name = 'EngineFault';
}

/** Starts an engine from the WebAssembly file that the build put beside the program. */
export async function loadEngine<Engine>(
  file: string,
  start: (wasmBinary: ArrayBuffer) => Promise<Engine>,
): Promise<Engine> {
  // A process reads one file. By default, V8 would spend a second optimizing code that barely runs.
  setFlagsFromString('--wasm-tiering-budget=100000000');
  try {
    return await start(new Uint8Array(readFileSync(join(__dirname, file))).buffer);
  } catch (error) {
    throw new EngineFault(`${file} did not start: ${String(error)}`);
  }
}

/** A parser depends on nothing but the bytes, so it would fail on them again: the file is corrupt. */
export async function blamingFile<Result>(parse: () => Promise<Result>): Promise<Result> {
  try {
    return await parse();
  } catch (error) {
    const isNamed = error instanceof Refusal || error instanceof EngineFault;
    throw isNamed || isOutOfMemory(error) ? error : new Refusal('corrupt');
  }
}
