import { KEY_SOURCES } from './key-sources';
import { provisionKeys } from './keys';

const NAME = 'SECRET_ENCRYPTION_KEYS';
const OWN = 'an-operators-own-key-of-some-length';
const manifests = [
  { app: 'api', keys: [NAME] },
  { app: 'sender', keys: [NAME] },
  { app: 'scanner', keys: [] },
];
const first = provisionKeys({ manifests });
const key = first.api[NAME];
const after = (options) => provisionKeys({ manifests, previous: first, ...options }).sender[NAME];

test('the apps that declare a key share it, no other gets it, and a later run keeps it', () => {
  expect(first).toEqual({ api: { [NAME]: key }, sender: { [NAME]: key }, scanner: {} });
  expect(provisionKeys({ manifests, previous: { api: first.api } })).toEqual(first);
  expect(provisionKeys({ manifests })).not.toEqual(first);
});

test('a new key goes first, and only retiring drops an old one', () => {
  const givenKeys = { [NAME]: OWN };

  expect(after({ rotateKeys: true }).split(',')).toEqual([expect.not.stringContaining(key), key]);
  expect(after({ givenKeys })).toBe(`${OWN},${key}`);
  expect(after({ givenKeys, retireKeys: true })).toBe(OWN);
  expect(after({ retireKeys: true })).toBe(key);
});

test('a short key is refused without being shown', () => {
  expect(() => after({ givenKeys: { [NAME]: 'hunter2' } })).toThrow(/^(?!.*hunter2).*32 random/);
});

test('an app can be given what follows from a key without the key', () => {
  const settings = { ...KEY_SOURCES, HALVES: { from: NAME, derive: (from) => from.slice(0, 8) } };
  const verifier = { app: 'verifier', keys: ['HALVES'] };

  const keys = provisionKeys({ manifests: [verifier, ...manifests], previous: first }, settings);

  expect(keys.verifier).toEqual({ HALVES: key.slice(0, 8) });
});
