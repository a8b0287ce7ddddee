import { MAX_MESSAGE_BYTES, type Queue, type ReceivedMessage } from '@mailroom/storage';

// Base64 makes this 43 KiB, which leaves room for the envelope.
const PART_BYTES = 32 * 1024;
// XML cannot carry most control characters, and the SDK drops line breaks as it writes it.
const NOT_CARRIED_BY_XML = /[^\t\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;

/**
 * Moves a message that no job answers for. Its body is the only evidence, so it is deleted only
 * after the copy is safe; a crash between the two costs a second copy.
 */
export async function moveToPoison(message: ReceivedMessage, poison: Queue): Promise<void> {
  for (const copy of poisonCopies(message)) await poison.send(copy, { keep: true });
  await message.delete();
}

/** The raw body wherever a queue can carry it, and otherwise its bytes in numbered parts. */
export function poisonCopies({ id, body }: Pick<ReceivedMessage, 'id' | 'body'>): string[] {
  const escapingAdds = 5 * (body.match(/[<>&"']/g)?.length ?? 0);
  const bytes = Buffer.from(body);
  const fits = bytes.length > 0 && bytes.length + escapingAdds <= MAX_MESSAGE_BYTES;
  if (fits && !NOT_CARRIED_BY_XML.test(body)) return [body];

  const parts = Math.max(1, Math.ceil(bytes.length / PART_BYTES));
  return Array.from({ length: parts }, (_, index) =>
    JSON.stringify({
      messageId: id,
      part: index + 1,
      parts,
      base64: bytes.toString('base64', index * PART_BYTES, (index + 1) * PART_BYTES),
    }),
  );
}
