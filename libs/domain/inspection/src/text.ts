import { decode, getDecoder } from 'iconv-lite';
import { wideEncodingOf } from './encoding';

const SAMPLE_BYTES = 8192;
// Exports and logs hold a stray NUL. A file stays text with up to this share of them.
const STRAY_NUL_SHARE = 0.1;
// Further in, a stray control character is forgiven too. Compressed bytes and pixels have far more.
const STRAY_CONTROL_SHARE = 0.01;
// All but NUL, tab, line and page breaks, the escapes of terminal logs, and the end mark of DOS.
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\x01-\x08\x0e-\x19\x1c-\x1f\x7f]/g;
const NULS = /\0+/g;

/** The start of a file as text, if it reads as text. */
export function leadingText(head: Buffer, nulShare = STRAY_NUL_SHARE): string | undefined {
  const sample = head.subarray(0, SAMPLE_BYTES);
  const wide = wideEncodingOf(sample);
  // Most binary files end here, before the slow work of decoding what is not UTF-8.
  if (wide === undefined && sample.toString('latin1').search(CONTROLS) >= 0) return undefined;
  // Bytes of a legacy code page decode to U+FFFD, which is not a control character.
  const decoded = decode(sample, wide ?? 'utf-8');
  const text = decoded.replace(NULS, '');
  if (decoded.length - text.length > decoded.length * nulShare) return undefined;
  return text === '' || text.search(CONTROLS) >= 0 ? undefined : text;
}

/** Tells whether a file that begins as text is text to its end. */
export class TextCheck {
  private readonly decode: (chunk: Buffer) => string;
  private characters = 0;
  private nuls = 0;
  private controls = 0;

  constructor(head: Buffer) {
    const wide = wideEncodingOf(head);
    const decoder = wide === undefined ? undefined : getDecoder(wide);
    // In every other encoding, a control character is the same single byte.
    this.decode = (chunk) => decoder?.write(chunk) ?? chunk.toString('latin1');
  }

  add(chunk: Buffer): void {
    const text = this.decode(chunk);
    this.characters += text.length;
    this.nuls += text.length - text.replace(NULS, '').length;
    this.controls += text.length - text.replace(CONTROLS, '').length;
  }

  get passes(): boolean {
    return (
      this.nuls <= this.characters * STRAY_NUL_SHARE &&
      this.controls <= this.characters * STRAY_CONTROL_SHARE
    );
  }
}
