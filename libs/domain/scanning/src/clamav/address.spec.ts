import { Settings } from '@mailroom/runtime';
import { readClamdAddress } from './address';

const read = (url?: string) => readClamdAddress(new Settings({ CLAMD_URL: url }));

test.each([
  ['tcp://clamd.internal:3310', { host: 'clamd.internal', port: 3310 }],
  ['tcp://[::1]:3310/', { host: '::1', port: 3310 }],
  ['unix:///run/scan ner/clamd.sock', { path: '/run/scan ner/clamd.sock' }],
])('%s is understood', (url, address) => {
  expect(read(url)).toEqual(address);
});

test.each(['clamd:3310', 'http://clamd:3310', 'tcp://clamd', 'tcp://clamd:65536', 'unix://socket'])(
  '%s is refused without being repeated',
  (url) => {
    expect(() => read(url)).toThrow(/^CLAMD_URL must be tcp:\/\/host:port or unix:\/\/\/path\.$/);
  },
);

test('there is no default address', () => {
  expect(() => read()).toThrow('Set CLAMD_URL or CLAMD_URL_FILE.');
});
