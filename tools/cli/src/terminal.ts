/** Controls, line separators and direction overrides: each can make a terminal show a lie. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const CLEAR_LINE = '\r\u001b[K';

let showingStatus = false;

/** Text from outside, such as a file's name, on one line and with nothing a terminal acts on. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/** A result, on standard output. The escapes that `printable` makes are valid in JSON too. */
export function print(line: string): void {
  clearStatus();
  process.stdout.write(`${printable(line)}\n`);
}

/** A line that is `false` is left out. */
export type Lines = (string | false)[];

/** A result for a program with --json, and for a person otherwise. */
export function report(options: { json?: boolean }, value: object, lines: Lines): void {
  if (options.json) print(JSON.stringify(value));
  else for (const line of lines) if (line !== false) print(line);
}

/** `plural(2, 'job')` is "2 jobs". */
export const plural = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Anything that is not a result goes to standard error. */
export function say(message: string): void {
  clearStatus();
  process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
}

/** A line on a terminal that the next output replaces. */
export function showStatus(status: string): void {
  const width = (process.stderr.columns || 80) - 1;
  process.stderr.write(CLEAR_LINE + printable(status).slice(0, width));
  showingStatus = true;
}

export function clearStatus(): void {
  if (showingStatus) process.stderr.write(CLEAR_LINE);
  showingStatus = false;
}

/** The text as one word of a shell command. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
