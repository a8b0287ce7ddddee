import { RE2JS } from 're2js';

const TOKEN = /\\.|\*+|\?|\[[^\]]+\]|\{[^{}]*,[^{}]*\}|./gsu;

/** Whether the whole text fits the glob, in any case. */
export function matchesGlob(glob: string, text: string): boolean {
  return compile(glob).testExact(fold(text));
}

export function globFlaw(glob: string): string | undefined {
  try {
    compile(glob);
    return undefined;
  } catch {
    return 'has a [range] that is empty or runs backwards';
  }
}

// Glob libraries compile to RegExp, on which *a*a*a*a*a*a*a*b backtracks for hours.
function compile(glob: string): RE2JS {
  return RE2JS.compile(translate(fold(glob)));
}

// RE2's own flag folds a range letter by letter, which is slow for a wide one.
const fold = (text: string): string => text.toLowerCase().replaceAll('ς', 'σ');

function translate(glob: string): string {
  return glob.replace(TOKEN, (token) => {
    const inner = token.slice(1, -1);
    if (token.startsWith('*')) return '.*';
    if (token === '?') return '.';
    if (/^\[.+\]$/su.test(token)) return `[${inner.replace(/[\\[]/g, '\\$&').replace(/^!/, '^')}]`;
    if (/^\{.+\}$/su.test(token)) return `(?:${inner.split(',').map(translate).join('|')})`;
    return RE2JS.quote(token.replace(/^\\(?=.)/su, ''));
  });
}
