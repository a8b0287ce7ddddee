import { randomUUID } from 'node:crypto';
import { QueueClient } from '@azure/storage-queue';
import { currentClient } from './current-client';
import type { Identity } from './identity';
import { CLIENT_OPTIONS, ignoring, storageCall } from './storage-call';

export const MAX_MESSAGE_BYTES = 64 * 1024;
const NEVER_EXPIRES = -1;

export class Queue {
  readonly mostPerReceive = 32;
  private readonly client: () => QueueClient;

  constructor(url: () => string, identity?: Identity) {
    this.client = currentClient(url, (at) => new QueueClient(at, identity, CLIENT_OPTIONS));
  }

  /** A message expires after seven days, unless it is sent to be kept. */
  async send(body: string, { keep = false } = {}): Promise<void> {
    const messageTimeToLive = keep ? NEVER_EXPIRES : undefined;
    await storageCall((call) => this.client().sendMessage(body, { ...call, messageTimeToLive }));
  }

  async receive(most: number, hideSeconds: number): Promise<ReceivedMessage[]> {
    const options = { numberOfMessages: most, visibilityTimeout: hideSeconds };
    const { receivedMessageItems } = await storageCall((call) =>
      this.client().receiveMessages({ ...call, ...options }),
    );
    return receivedMessageItems.map(
      ({ messageId, messageText, popReceipt }) =>
        new ReceivedMessage(this.client, messageId, messageText || '', popReceipt),
    );
  }

  /** Approximate. Hidden messages count too. */
  async depth(): Promise<number> {
    const properties = await storageCall((call) => this.client().getProperties(call));
    return properties.approximateMessagesCount ?? 0;
  }

  /** Proves that storage answers and accepts the credential, and changes nothing. */
  async probe(): Promise<void> {
    await storageCall((call) => this.client().deleteMessage(randomUUID(), 'AAAA', call)).catch(
      ignoring('MessageNotFound', 'InvalidQueryParameterValue', 'AuthorizationPermissionMismatch'),
    );
  }
}

/** One delivery. Each update replaces its receipt, so its calls run strictly one after another. */
export class ReceivedMessage {
  private lastCall: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly queue: () => QueueClient,
    readonly id: string,
    readonly body: string,
    private receipt: string,
  ) {}

  hideFor(seconds: number): Promise<void> {
    return this.inTurn(async () => {
      const { popReceipt } = await storageCall((call) =>
        this.queue().updateMessage(this.id, this.receipt, undefined, seconds, call),
      );
      this.receipt = popReceipt ?? this.receipt;
    });
  }

  delete(): Promise<void> {
    return this.inTurn(async () => {
      await storageCall((call) => this.queue().deleteMessage(this.id, this.receipt, call));
    });
  }

  private inTurn(action: () => Promise<void>): Promise<void> {
    const result = this.lastCall
      .then(action)
      // Either answer means that the message was delivered again, and is that receiver's to settle.
      .catch(ignoring('MessageNotFound', 'PopReceiptMismatch'));
    this.lastCall = result.catch(() => undefined);
    return result;
  }
}
