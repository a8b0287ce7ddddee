import { Log } from '@mailroom/runtime';

type Fields = Record<string, unknown>;

/** Keeps what an app in the test's own process logs. */
export class RecordedLog extends Log {
  constructor(
    readonly lines: Fields[] = [],
    private readonly shared: Fields = {},
  ) {
    super();
  }

  readonly debug = this.at('debug');
  readonly info = this.at('info');
  readonly warn = this.at('warn');
  readonly error = this.at('error');

  child(fields: Fields): Log {
    return new RecordedLog(this.lines, { ...this.shared, ...fields });
  }

  has(message: string): boolean {
    return this.lines.some(({ msg }) => msg === message);
  }

  private at(level: string): (fields: Fields, msg: string) => void {
    return (fields, msg) => void this.lines.push({ level, ...this.shared, ...fields, msg });
  }
}
