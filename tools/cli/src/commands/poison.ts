import { parseMessage } from '@mailroom/outbox';
import { poisonQueueName, queueName, type StorageAccount } from '@mailroom/storage';
import type { Command } from 'commander';
import { knownKinds } from '../jobs/arguments';
import { columns } from '../columns';
import { findOwner, operatorCommand, withDatabase, type OperatorOptions } from '../operator/owner';
import { ownerAccount } from '../operator/owner-storage';
import { report, say } from '../terminal';

const SHOWN_CHARACTERS = 300;

export function addPoison(program: Command): void {
  const poison = program.command('poison').description('look into the poison queues');
  operatorCommand(poison, 'list').description("count each kind's poison messages").action(list);
  operatorCommand(poison, 'show <kind>')
    .description("show the oldest 32 of a kind's poison messages, and leave them there")
    .action(show);
}

async function list(options: OperatorOptions): Promise<void> {
  const items = (await peek(options)).map(({ kind, queue, depth }) => ({ kind, queue, depth }));
  const rows = items.map(({ kind, queue, depth }) => [kind, queue, String(depth)]);
  report(options, { items }, columns([['KIND', 'QUEUE', 'MESSAGES'], ...rows]));
}

async function show(kind: string, options: OperatorOptions): Promise<void> {
  for (const { depth, messages } of await peek(options, kind)) {
    const items = messages.map((message) => {
      const parsed = parseMessage(message.body);
      const isAlert = parsed?.eventType === 'background_job.needs_attention';
      return { ...message, alertFor: isAlert ? parsed.backgroundJobId : null };
    });
    const lines = items.map(({ insertedAt, alertFor, body }) => {
      const cut = body.length > SHOWN_CHARACTERS ? '… (--json has it all)' : '';
      const quoted = JSON.stringify(body.slice(0, SHOWN_CHARACTERS)) + cut;
      const what = alertFor ? `alert for job ${alertFor}` : `refused ${quoted}`;
      return `${insertedAt.toISOString()}  ${what}`;
    });
    report(options, { depth, items }, lines);
    if (!options.json) say(`${items.length} of about ${depth} messages.`);
  }
}

type Peeked = Awaited<ReturnType<StorageAccount['peek']>> & { kind: string; queue: string };

async function peek(options: OperatorOptions, only?: string): Promise<Peeked[]> {
  const owner = findOwner(options);
  const { account } = ownerAccount(owner);
  const kinds = await withDatabase(owner.databaseUrl, (database) => knownKinds(database, only));
  return Promise.all(
    kinds.map(async (kind) => {
      const queue = poisonQueueName(queueName(kind));
      return { kind, queue, ...(await account.peek(queue)) };
    }),
  );
}
