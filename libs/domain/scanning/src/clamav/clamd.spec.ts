// A stand-in server, for what real clamd cannot show: the bytes it was sent, and misbehaviour.
import { getEventListeners, once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { Clamd } from './clamd';
import { readScanReply } from './replies';

const { signal } = new AbortController();
const HELLO_ON_THE_WIRE = 'zINSTREAM\0\0\0\0\x05hello';
const TERMINATOR = '\0\0\0\0';

let server: Server;
/** For each connection, all that it carried, once the client has closed it. */
let conversations: Promise<string>[];

async function standIn(hear: (received: string, socket: Socket) => void, timeoutMs = 60_000) {
  conversations = [];
  server = createServer((socket) => {
    let received = '';
    socket.on('data', (data) => hear((received += data.toString('latin1')), socket));
    socket.on('error', () => undefined);
    conversations.push(new Promise((resolve) => socket.on('close', () => resolve(received))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return new Clamd({ host: '127.0.0.1', port: (server.address() as AddressInfo).port }, timeoutMs);
}

function passWhenTerminated(received: string, socket: Socket): void {
  if (received.endsWith(TERMINATOR)) socket.write('stream: OK\0');
}

async function* helloThen(next: () => unknown) {
  yield Buffer.from('hello');
  await next();
}
const never = () => new Promise(() => undefined);

// This waits for every connection to close, so a leaked socket fails any test here.
afterEach(() => once(server.close(), 'close'));
afterEach(() => jest.useRealTimers());

test('a scan frames its chunks, and leaves no timer or listener behind', async () => {
  const clamd = await standIn(passWhenTerminated);
  jest.useFakeTimers({ doNotFake: ['nextTick'] });
  const reply = await clamd.stream([Buffer.alloc(0), Buffer.from('hello')], signal);
  expect(reply).toEqual({ text: 'stream: OK', complete: true });
  expect(await conversations[0]).toBe(HELLO_ON_THE_WIRE + TERMINATOR);
  expect(jest.getTimerCount()).toBe(0);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('content that fails is never terminated', async () => {
  const clamd = await standIn(passWhenTerminated);
  const cut = new Error('cut');
  const connected = once(server, 'connection');
  const content = helloThen(() => connected.then(() => Promise.reject(cut)));
  await expect(clamd.stream(content, signal)).rejects.toBe(cut);
  expect(await conversations[0]).toBe(HELLO_ON_THE_WIRE);
});

test('content that ends quietly because of an abort is never terminated', async () => {
  const controller = new AbortController();
  const reason = new Error('the lease is lost');
  const clamd = await standIn(passWhenTerminated);
  const connected = once(server, 'connection');
  const content = helloThen(() => connected.then(() => controller.abort(reason)));
  await expect(clamd.stream(content, controller.signal)).rejects.toBe(reason);
  expect(await conversations[0]).toBe(HELLO_ON_THE_WIRE);
});

test('an abort ends a scan whose content has stalled', async () => {
  const controller = new AbortController();
  const reason = new Error('out of time');
  const clamd = await standIn(() => controller.abort(reason));
  await expect(clamd.stream(helloThen(never), controller.signal)).rejects.toBe(reason);
});

test('an abort before the first byte is not mistaken for empty content', async () => {
  const controller = new AbortController();
  const reason = new Error('out of time');
  const clamd = await standIn(passWhenTerminated);
  async function* content() {
    controller.abort(reason);
    yield Buffer.alloc(0);
  }
  await expect(clamd.stream(content(), controller.signal)).rejects.toBe(reason);
  await expect(clamd.stream([], controller.signal)).rejects.toBe(reason);
});

test('an OK before the end of the content is no verdict', async () => {
  const clamd = await standIn((_, socket) => socket.write('stream: OK\0'));
  const reply = await clamd.stream(helloThen(never), signal);
  expect(readScanReply(reply)).toMatchObject({ status: 'no_verdict', category: 'scanner_error' });
});

test.each<[string, (socket: Socket) => void]>([
  ['is cut short', (socket) => socket.end('stream: OK')],
  ['never ends', (socket) => socket.write('x'.repeat(5000))],
  ['is a reset', (socket) => socket.resetAndDestroy()],
])('a reply that %s is an outage', async (_, reply) => {
  const clamd = await standIn((received, socket) => received.endsWith(TERMINATOR) && reply(socket));
  await expect(clamd.stream([Buffer.from('hello')], signal)).rejects.toMatchObject({
    name: 'DependencyUnavailable',
    dependency: 'scanner',
  });
});

test('a scan may outlast the timeout while clamd answers pings', async () => {
  let scanning: Socket;
  let pings = 0;
  const clamd = await standIn((received, socket) => {
    if (received !== 'zPING\0') return void (scanning = socket);
    socket.write('PONG\0');
    if (++pings === 3) scanning.write('stream: OK\0');
  }, 500);
  const reply = await clamd.stream([Buffer.from('hello')], signal);
  expect(reply).toEqual({ text: 'stream: OK', complete: true });
});
