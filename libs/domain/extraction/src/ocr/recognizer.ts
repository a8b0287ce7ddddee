import { BUILT_IN_MODEL } from '../formats';
import type { Bitmap } from '../reader';
import { evenlyLit, isUnevenlyLit } from './lighting';
import { Reading } from './reading';
import { crop, inkedSquares, type Square } from './squares';
import { Tesseract } from './tesseract';
import { TURNS, turned, type Turn } from './turns';

// Clarity at which no other way up need be tried, and below which this way up is in doubt.
const CLEAR = 0.7;
const LEGIBLE = 0.35;
// A sample is about an inch square, and has enough to judge by once it gives a few words.
const SAMPLE_SIDE = 360;
const SAMPLE_CHARACTERS = 12;
// The network's time follows a line's width. The built-in model reads print of this height, in
// pixels, as well when it is this much narrower, condensed type included.
const NARROWED = 0.75;
const AMPLE_WORD_HEIGHT = 20;

interface Attempt {
  turn: Turn;
  reading: Reading;
}

/** Finds which way up a bitmap lies from a small sample, so that the whole is read only once. */
export class Recognizer {
  /** The pages of one scan tend to lie the same way. */
  private lastTurn: Turn = 0;

  private constructor(
    private readonly tesseract: Tesseract,
    private readonly mayNarrow: boolean,
  ) {}

  static async start(languageFiles: Record<string, string>): Promise<Recognizer> {
    const isBuiltIn = Object.keys(languageFiles).join() === BUILT_IN_MODEL;
    return new Recognizer(await Tesseract.start(languageFiles), isBuiltIn);
  }

  read(original: Bitmap): string {
    const pixels = original.width * original.height;
    const side = Math.max(SAMPLE_SIDE, Math.round(Math.sqrt(pixels) / 8));
    const squares = inkedSquares(original, side);
    const bitmap = isUnevenlyLit(squares) ? evenlyLit(original) : original;

    const sample = pixels < 4 * side ** 2 ? undefined : this.sample(bitmap, squares);
    if (sample !== undefined) {
      const isAmple = this.mayNarrow && sample.reading.usualWordHeight >= AMPLE_WORD_HEIGHT;
      const reading = this.readAs(turned(bitmap, sample.turn, isAmple ? NARROWED : 1));
      if (reading.clarity >= LEGIBLE) return reading.text;
    }
    return this.bestTurn(bitmap).reading.text;
  }

  private sample(bitmap: Bitmap, squares: Square[]): Attempt | undefined {
    // The busiest square may be a logo or a bar code.
    for (const square of new Set([squares[0], squares[Math.ceil(squares.length / 3)]])) {
      if (square === undefined) continue;
      const attempt = this.bestTurn(crop(bitmap, square));
      const { sure, clarity } = attempt.reading;
      if (sure >= SAMPLE_CHARACTERS && clarity >= LEGIBLE) return attempt;
    }
    return undefined;
  }

  private bestTurn(bitmap: Bitmap): Attempt {
    const attempt = (turn: Turn): Attempt => ({ turn, reading: this.readAs(turned(bitmap, turn)) });
    let best = attempt(this.lastTurn);
    for (const turn of TURNS.filter((other) => other !== this.lastTurn)) {
      if (best.reading.clarity >= CLEAR && best.reading.sure >= SAMPLE_CHARACTERS) break;
      const next = attempt(turn);
      if (next.reading.score > best.reading.score) best = next;
    }
    if (best.reading.clarity >= CLEAR) this.lastTurn = best.turn;
    return best;
  }

  private readAs(bitmap: Bitmap): Reading {
    return new Reading(this.tesseract.read(bitmap));
  }
}
