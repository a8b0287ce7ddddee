import { clearStatus, say, showStatus } from '../terminal';
import type { FoundFile } from './find-files';

/** Shows how far the uploads have come: in place on a terminal, and now and then in a log. */
export class Progress {
  private done = 0;
  private sentBytes = 0;
  private readonly totalBytes: number;
  private readonly timer: NodeJS.Timeout;

  constructor(private readonly files: FoundFile[]) {
    this.totalBytes = files.reduce((sum, file) => sum + file.size, 0);
    this.timer = process.stderr.isTTY
      ? setInterval(() => showStatus(this.describe()), 100)
      : setInterval(() => say(this.describe()), 5_000);
  }

  /** Returns the function to which one file reports its bytes. The count falls back on a retry. */
  trackFile(): (progress: { sentBytes: number }) => void {
    let counted = 0;
    return ({ sentBytes }) => {
      this.sentBytes += sentBytes - counted;
      counted = sentBytes;
    };
  }

  fileDone(): void {
    this.done++;
  }

  end(): void {
    clearInterval(this.timer);
    clearStatus();
  }

  private describe(): string {
    const sent = `${megabytes(this.sentBytes)} of ${megabytes(this.totalBytes)} MB sent`;
    return `${this.done} of ${this.files.length} files done, ${sent}`;
  }
}

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
