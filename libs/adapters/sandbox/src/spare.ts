import { startConfined, type ConfinedProcess } from './confined-process';

/**
 * Keeps one process started ahead, so that a file need not wait for the program to load. It has
 * seen no file, and is handed out once.
 */
export class Spare {
  private next: Promise<ConfinedProcess>;

  /** The same as in each run that it is given to, which can have no scratch folder. */
  constructor(
    private readonly folder: string,
    private readonly readable: readonly string[],
    private readonly memoryBytes: number,
  ) {
    this.next = this.start();
  }

  take(): Promise<ConfinedProcess> {
    const taken = this.next;
    this.next = this.start();
    return taken;
  }

  async end(): Promise<void> {
    await (await this.next).end();
  }

  private start(): Promise<ConfinedProcess> {
    const started = startConfined(this.folder, { readable: this.readable }, this.memoryBytes);
    // Whoever takes it hears of a failure.
    started.catch(() => undefined);
    return started;
  }
}
