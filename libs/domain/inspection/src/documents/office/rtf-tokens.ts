import type { Bytes, Range } from '../bytes';

const MAX_TEXT_BYTES = 16 * 1024;

export type Token =
  | { kind: 'open' | 'close' }
  | { kind: 'word'; word: string; parameter: number | undefined; end: number }
  | { kind: 'text'; text: string }
  | { kind: 'binary'; range: Range };

/** A word is a control word, a control symbol, or an apostrophe and two hex digits. */
export function* tokensOf(bytes: Bytes, start = 0): Generator<Token> {
  for (let at = start; at < bytes.size;) {
    const character = String.fromCharCode(bytes.at(at));
    if (character === '{' || character === '}') {
      at++;
      yield { kind: character === '{' ? 'open' : 'close' };
    } else if (character === '\\') {
      const match = /^\\(?:([a-z]+)(-?\d+)? ?|('[\da-f]{2}|.))/is.exec(bytes.text(at, 300));
      const word = match?.[1] ?? match?.[3] ?? '';
      at += match?.[0].length ?? 1;
      const parameter = match?.[2] === undefined ? undefined : Number(match[2]);
      if (word !== 'bin') {
        yield { kind: 'word', word, parameter, end: at };
        continue;
      }
      const range = { start: at, end: at + Math.max(0, parameter ?? 0) };
      at = range.end;
      yield { kind: 'binary', range };
    } else {
      const from = at;
      while (at - from < MAX_TEXT_BYTES && !endsText(bytes.at(at))) at++;
      yield { kind: 'text', text: bytes.text(from, at - from) };
    }
  }
}

const endsText = (byte: number): boolean =>
  byte < 0 || byte === 0x5c || byte === 0x7b || byte === 0x7d;
