import { randomInt, randomUUID } from 'node:crypto';
import { ENGLISH } from '../measurements/page-texts';
import { picture } from './picture';

export interface Letter {
  title: string;
  paragraphs: string[];
  png: Buffer;
}

const PARAGRAPHS = 40;

/** About three pages. No two share a text or a picture, so clamd's cache of parts seldom helps. */
export function newLetter(): Letter {
  const paragraphs = Array.from({ length: PARAGRAPHS }, () => {
    const first = randomInt(5);
    return `Item ${randomInt(1e6)}. ${ENGLISH.slice(first, first + 3).join(' ')}`;
  });
  return { title: `Claim ${randomUUID()}`, paragraphs, png: picture() };
}
