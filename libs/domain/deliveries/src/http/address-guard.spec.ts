import { Settings } from '@mailroom/runtime';
import { AddressGuard } from './address-guard';

// Nothing here opens a socket or resolves a name.
const guard = (DESTINATION_ALLOWED_HOSTS = '') =>
  new AddressGuard(new Settings({ DESTINATION_ALLOWED_HOSTS }));
const words = (text) => text.split(/\s+/);
const NAME = new URL('https://hooks.example/in');

test.each(
  words(`127.0.0.1 0.0.0.0 10.1.2.3 172.31.255.255 192.168.0.1 169.254.169.254 100.64.0.1 168.63.129.16
  198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1
  ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: 2001:0:1::1 nonsense`),
)('a name that resolves to %s is refused', (address) => {
  expect(guard().permits(NAME, address)).toBe(false);
});

test.each(words('93.184.216.34 172.32.0.1 100.128.0.1 2606:4700::1 2001:4860::1'))(
  'a name that resolves to %s is permitted',
  (address) => {
    expect(guard().permits(NAME, address)).toBe(true);
  },
);

test.each(
  words(
    '2130706433 0x7f.1 0177.0.0.1 127.1 0 127.0.0.1. ①②⑦.0.0.1 %31%30.0.0.1 [0:0:0:0:0:ffff:7f00:1] [::0001]',
  ),
)('the spelling %s hides no private address', (host) => {
  expect(guard().permitsAsWritten(new URL(`http://${host}/`))).toBe(false);
});

test.each([
  ['Hooks.Example.', '10.0.0.1', true],
  ['other.example, hooks.example:443', '10.0.0.1', true],
  ['hooks.example:8443', '10.0.0.1', false],
  ['example', '10.0.0.1', false],
  ['10.0.0.1', '10.0.0.1', true],
  ['10.0.0.1', '10.0.0.2', false],
  ['10.0.0.0/24', '10.0.0.2', true],
  ['10.0.0.0/24', '10.0.1.2', false],
  ['0:0:0:0:0:0:0:1', '::1', true],
  ['[::1]:443', '::1', true],
])('allowing %s decides %s as %s', (allowed, address, expected) => {
  expect(guard(allowed).permits(NAME, address)).toBe(expected);
});

test.each(['*', 'http://hooks.example', '10.0.0.0/33', 'a:b'])(
  'the entry %s is refused at startup',
  (entry) => {
    expect(() => guard(entry)).toThrow('DESTINATION_ALLOWED_HOSTS has');
  },
);
