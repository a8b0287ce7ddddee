import { isUtf8 } from 'node:buffer';
import { parse, type ParsedUrlQuery } from 'node:querystring';

// Windows-1252 from 0x80 to 0x9F, where it differs from Latin-1. Node 20's TextDecoder does not.
const WINDOWS_1252 = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';

/**
 * Node hands over a header's bytes as Latin-1. They are nearly always UTF-8, and otherwise
 * from an older Windows client.
 */
export function decodeBytes(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1');
  const alreadyDecoded = bytes.toString('latin1') !== latin1;
  if (alreadyDecoded) return latin1;
  if (isUtf8(bytes)) return bytes.toString();
  return latin1.replace(/[\u0080-\u009f]/g, (byte) =>
    WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80),
  );
}

export function parseQuery(query: string | null): ParsedUrlQuery {
  const toByte = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  return parse(query ?? '', '&', '=', {
    decodeURIComponent: (text) => decodeBytes(text.replace(/%([0-9a-f]{2})/gi, toByte)),
  });
}
