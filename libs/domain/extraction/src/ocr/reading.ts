import type { Word } from './tesseract';

const SURE = 75;
// Leaves and gravel read as a letter or two, with any confidence. In some scripts, one sign is a word.
const REAL_WORD = /(?:[\p{L}\p{N}].*){3}|\p{Lo}/u;

const lengthOf = (words: Word[]): number => words.reduce((sum, { text }) => sum + text.length, 0);
const isSure = ({ text, confidence }: Word): boolean => confidence >= SURE && REAL_WORD.test(text);
// Tesseract also reads lines that run down the page, with confidence, but out of order.
const isSideways = ({ text, width, height }: Word): boolean => text.length > 3 && height > width;
const meanConfidence = (words: Word[]): number =>
  words.reduce((sum, { text, confidence }) => sum + text.length * confidence, 0) / lengthOf(words);

/** What Tesseract made of a bitmap, and how far to believe it. */
export class Reading {
  /** Characters in real words that it is sure of. */
  readonly sure: number;
  /** The share of sure, upright words: near 1 for upright print, and near 0 for anything else. */
  readonly clarity: number;

  constructor(private readonly words: Word[]) {
    this.sure = lengthOf(words.filter(isSure));
    const upright = lengthOf(words.filter((word) => isSure(word) && !isSideways(word)));
    const doubted = lengthOf(words.filter(({ confidence }) => confidence < SURE));
    this.clarity = upright / Math.max(1, this.sure + doubted);
  }

  /** For comparing readings of one bitmap. */
  get score(): number {
    return this.sure * this.clarity + (this.isLabel ? 1 : 0);
  }

  /** In pixels. */
  get usualWordHeight(): number {
    const heights = this.words.filter(isSure).map(({ height }) => height);
    return heights.sort((a, b) => a - b)[heights.length >> 1] ?? 0;
  }

  /** Without the blocks that are pictures read as letters, and empty if there is nothing else. */
  get text(): string {
    const isText = this.sure >= 20 || (this.sure >= 4 && this.clarity >= 0.35) || this.isLabel;
    if (!isText) return '';
    return runsOf(this.words, 'block')
      .filter((block) => block.some(isSure) || meanConfidence(block) >= 50)
      .filter((block) => block.some(({ text }) => /[\p{L}\p{N}]/u.test(text)))
      .flatMap((block) => runsOf(block, 'line'))
      .map((line) => line.map(({ text }) => text).join(' '))
      .join('\n');
  }

  /** Too short for a real word, such as "42", but beyond doubt. */
  private get isLabel(): boolean {
    const isCertain = this.words.every(({ confidence }) => confidence >= 90);
    return isCertain && this.words.some(({ text }) => /[\p{L}\p{N}]{2}/u.test(text));
  }
}

function runsOf(words: Word[], key: 'block' | 'line'): Word[][] {
  const runs: Word[][] = [];
  for (const word of words) {
    const run = runs.at(-1);
    if (run?.[0]?.[key] === word[key]) run.push(word);
    else runs.push([word]);
  }
  return runs;
}
