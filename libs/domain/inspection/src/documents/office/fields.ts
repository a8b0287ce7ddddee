import { worst, type Activity } from '../activity';

// Fields that start another program, or pull in another document.
const ACTIVE_FIELDS = [
  'DDE',
  'DDEAUTO',
  'INCLUDE',
  'INCLUDETEXT',
  'LINK',
  'EMBED',
  'CONTROL',
  'DATABASE',
];
const KEPT_CHARACTERS = 64;

/** Follows Word's fields, whose instructions may be split into runs and may nest. */
export class Fields {
  activity: Activity = 'inert';
  /** The start of each open field's instruction, or undefined once its result has begun. */
  private readonly open: (string | undefined)[] = [];

  begin(): void {
    const outer = this.open.at(-1)?.toUpperCase();
    // The inner field's result would spell the outer one's name.
    if (outer !== undefined && ACTIVE_FIELDS.some((name) => name.startsWith(outer))) {
      this.activity = worst(this.activity, 'unknown');
    }
    this.open.push('');
  }

  instruct(text: string): void {
    const start = this.open.pop() ?? '';
    this.open.push((start + text).replace(/^[\s"]+/, '').slice(0, KEPT_CHARACTERS));
  }

  get isInInstruction(): boolean {
    return this.open.at(-1) !== undefined;
  }

  separate(): void {
    this.end();
    this.open.push(undefined);
  }

  end(): void {
    const name = /^[a-z]+/i.exec(this.open.pop() ?? '')?.[0].toUpperCase() ?? '';
    if (ACTIVE_FIELDS.includes(name)) this.activity = 'active';
  }

  endAll(): Activity {
    while (this.open.length > 0) this.end();
    return this.activity;
  }
}
