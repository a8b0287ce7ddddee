import { randomUUID } from 'node:crypto';
import { parseXML, stringifyXML } from '@azure/core-xml';
import { Endpoint } from './endpoint';
import type { Identity } from './identity';
import { StorageUnavailable, ignoring } from './storage-call';

export const MAX_MESSAGE_BYTES = 64 * 1024;
const NEVER_EXPIRES = -1;

interface MessageXml {
  MessageId: string;
  MessageText?: string;
  PopReceipt: string;
}

export class Queue {
  readonly mostPerReceive = 32;
  private readonly endpoint: Endpoint;

  constructor(url: () => string, identity?: Identity) {
    this.endpoint = new Endpoint(url, identity);
  }

  /** A message expires after seven days, unless it is sent to be kept. */
  async send(body: string, { keep = false } = {}): Promise<void> {
    await this.endpoint.call({
      method: 'POST',
      path: 'messages',
      query: keep ? { messagettl: NEVER_EXPIRES } : {},
      headers: { 'content-type': 'application/xml' },
      body: stringifyXML({ MessageText: body }, { rootName: 'QueueMessage' }),
    });
  }

  async receive(most: number, hideSeconds: number): Promise<ReceivedMessage[]> {
    const { bodyAsText } = await this.endpoint.call({
      method: 'GET',
      path: 'messages',
      query: { numofmessages: most, visibilitytimeout: hideSeconds },
    });
    return (await messagesIn(bodyAsText ?? '')).map(
      ({ MessageId, MessageText = '', PopReceipt }) =>
        new ReceivedMessage(this.endpoint, MessageId, MessageText, PopReceipt),
    );
  }

  /** Approximate. Hidden messages count too. */
  async depth(): Promise<number> {
    const { headers } = await this.endpoint.call({ method: 'GET', query: { comp: 'metadata' } });
    return Number(headers.get('x-ms-approximate-messages-count') ?? 0);
  }

  /** Proves that storage answers and accepts the credential, and changes nothing. */
  async probe(): Promise<void> {
    await this.endpoint
      .call({ method: 'DELETE', path: `messages/${randomUUID()}`, query: { popreceipt: 'AAAA' } })
      .catch(
        ignoring(
          'MessageNotFound',
          'InvalidQueryParameterValue',
          'AuthorizationPermissionMismatch',
        ),
      );
  }
}

async function messagesIn(xml: string): Promise<MessageXml[]> {
  const list = (await parseXML(xml).catch(() => {
    throw new StorageUnavailable('its list of messages is not XML');
  })) as { QueueMessage?: MessageXml | MessageXml[] };
  return [list.QueueMessage ?? []].flat();
}

/** One delivery. Each update replaces its receipt, so its calls run strictly one after another. */
export class ReceivedMessage {
  private lastCall: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly queue: Endpoint,
    readonly id: string,
    readonly body: string,
    private receipt: string,
  ) {}

  hideFor(seconds: number): Promise<void> {
    return this.inTurn('PUT', { visibilitytimeout: seconds });
  }

  delete(): Promise<void> {
    return this.inTurn('DELETE', {});
  }

  private inTurn(method: 'PUT' | 'DELETE', parameters: Record<string, number>): Promise<void> {
    const result = this.lastCall
      .then(async () => {
        const query = { ...parameters, popreceipt: this.receipt };
        const { headers } = await this.queue.call({ method, path: `messages/${this.id}`, query });
        this.receipt = headers.get('x-ms-popreceipt') ?? this.receipt;
      })
      // Either answer means that the message was delivered again, and is that receiver's to settle.
      .catch(ignoring('MessageNotFound', 'PopReceiptMismatch'));
    this.lastCall = result.catch(() => undefined);
    return result;
  }
}
