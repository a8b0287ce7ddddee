import { decompressRTF } from '@kenjiuno/decompressrtf';
import { canDecode, decodeAs, decodeText } from '@mailroom/inspection/encoding';
import type { CompoundEntry, CompoundFile } from '@mailroom/inspection/parsers/compound-file';
import { Refusal } from '@mailroom/sandbox/child';
import type { Draft } from '../draft';
import { streamOf } from '../office/binary/streams';
import { writeHeaders } from './headers';

// The ids of MS-OXPROPS.
const SUBJECT = '0037';
const SENT_AT = '0039';
const RECIPIENT_KIND = '0c15';
const SENDER_NAME = '0c1a';
const SENDER_ADDRESS = '0c1f';
const SENDER_SMTP_ADDRESS = '5d01';
const DISPLAY_CC = '0e03';
const DISPLAY_TO = '0e04';
const BODY = '1000';
const RTF_BODY = '1009';
const HTML_BODY = '1013';
const NAME = '3001';
const ADDRESS = '3003';
const SMTP_ADDRESS = '39fe';
const INTERNET_CODE_PAGE = '3fde';
const CODE_PAGE = '3ffd';

const MESSAGE_HEADER_BYTES = 32;
const RECIPIENT_HEADER_BYTES = 8;
const MILLISECONDS_FROM_1601 = 11_644_473_600_000;

/** The properties of a message or of one recipient (MS-OXMSG). */
class Properties {
  private readonly fixed = new Map<string, Buffer>();

  constructor(
    private readonly file: CompoundFile,
    private readonly entries: CompoundEntry[],
    private readonly message?: Properties,
  ) {
    const table = streamOf(file, '__properties_version1.0', entries) ?? Buffer.alloc(0);
    const start = message ? RECIPIENT_HEADER_BYTES : MESSAGE_HEADER_BYTES;
    for (let at = start; at + 16 <= table.length; at += 16) {
      const id = table.readUInt16LE(at + 2).toString(16);
      this.fixed.set(id.padStart(4, '0'), table.subarray(at + 8, at + 16));
    }
  }

  integer(id: string): number | undefined {
    return this.fixed.get(id)?.readInt32LE();
  }

  time(id: string): Date | undefined {
    const ticks = this.fixed.get(id)?.readBigUInt64LE();
    return ticks ? new Date(Number(ticks / 10_000n) - MILLISECONDS_FROM_1601) : undefined;
  }

  bytes(id: string, type = '0102'): Buffer | undefined {
    return streamOf(this.file, `__substg1.0_${id}${type}`, this.entries);
  }

  text(id: string): string | undefined {
    const narrow = this.bytes(id, '001e');
    const text = narrow
      ? (this.message ?? this).decode(narrow, CODE_PAGE)
      : this.bytes(id, '001f')?.toString('utf16le');
    const trimmed = text?.replaceAll('\0', '').trim();
    return trimmed === '' ? undefined : trimmed;
  }

  decode(bytes: Buffer, codePageId: string): string {
    const codePage = String(this.integer(codePageId));
    return canDecode(codePage) ? decodeAs(bytes, codePage) : decodeText(bytes);
  }
}

export async function writeOutlookMessage(file: CompoundFile, draft: Draft): Promise<void> {
  const entries = file.topEntries();
  const message = new Properties(file, entries);
  const recipients = entries
    .filter(({ name }) => name.startsWith('__recip_version1.0_'))
    .sort((a, b) => a.name.localeCompare(b.name))
    .map((storage) => new Properties(file, file.childrenOf(storage), message));
  const listed = (kind: number): string =>
    recipients
      .filter((recipient) => recipient.integer(RECIPIENT_KIND) === kind)
      .map((recipient) => mailbox(recipient, NAME, SMTP_ADDRESS, ADDRESS))
      .join(', ');

  writeHeaders(draft, {
    From: mailbox(message, SENDER_NAME, SENDER_SMTP_ADDRESS, SENDER_ADDRESS),
    To: listed(1) || message.text(DISPLAY_TO),
    Cc: listed(2) || message.text(DISPLAY_CC),
    Bcc: listed(3),
    Date: message.time(SENT_AT)?.toUTCString(),
    Subject: message.text(SUBJECT),
  });
  await writeBody(message, draft.inset());
}

function mailbox(properties: Properties, nameId: string, ...addressIds: string[]): string {
  const name = properties.text(nameId);
  // Exchange's own addresses are directory paths, which nobody sees.
  const address = addressIds.map((id) => properties.text(id)).find((text) => text?.includes('@'));
  return name && address && name !== address ? `${name} <${address}>` : (name ?? address ?? '');
}

async function writeBody(message: Properties, draft: Draft): Promise<void> {
  const plain = message.text(BODY);
  if (plain !== undefined) {
    draft.write(plain);
    return;
  }

  const page = message.bytes(HTML_BODY);
  const html = page ? message.decode(page, INTERNET_CODE_PAGE) : message.text(HTML_BODY);
  if (html !== undefined) return (await import('../html')).writeMarkup(html, draft);

  const packed = message.bytes(RTF_BODY);
  if (packed === undefined) return;
  // The library would go on reading zeros for as long as this length says.
  if (packed.readUInt32LE(0) > packed.length) throw new Refusal('corrupt');
  (await import('../office/rtf')).writeRtf(Buffer.from(decompressRTF([...packed])), draft);
}
