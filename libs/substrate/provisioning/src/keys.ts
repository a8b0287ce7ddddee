import { parseKeys, type Manifest } from '@mailroom/manifest';
import { KEY_SOURCES } from './key-sources';

export interface KeyOptions {
  manifests: Pick<Manifest, 'app' | 'keys'>[];
  previous?: Record<string, Record<string, string> | undefined>;
  /** The operator's own keys, by setting. They go before those that are kept. */
  givenKeys?: Record<string, string | undefined>;
  /** Put a new key before the others. */
  rotateKeys?: boolean;
  /** Drop every key but the newest and the operator's own. */
  retireKeys?: boolean;
}

/** Each app's key settings. A lost key loses what it protects, so only `retireKeys` drops one. */
export function provisionKeys(
  { manifests, previous = {}, givenKeys = {}, rotateKeys, retireKeys }: KeyOptions,
  settings = KEY_SOURCES,
): Record<string, Record<string, string>> {
  const lists = new Map<string, string[]>();

  function choose(name: string): string[] {
    const setting = settings[name];
    if (setting === undefined) throw new TypeError(`${name} is no key setting.`);
    if ('from' in setting) return keysOf(setting.from).map((key) => setting.derive(key));

    const parse = (list?: string): string[] => (list ? parseKeys(name, list) : []);
    const given = parse(givenKeys[name]);
    const kept = manifests.flatMap(({ app }) => parse(previous[app]?.[name]));
    const keys = [...new Set([...given, ...kept])];
    if (keys.length === 0 || (rotateKeys && given.length === 0)) keys.unshift(setting.generate());
    return retireKeys ? keys.filter((key, index) => index === 0 || given.includes(key)) : keys;
  }

  function keysOf(name: string): string[] {
    const keys = lists.get(name) ?? choose(name);
    lists.set(name, keys);
    return keys;
  }

  return Object.fromEntries(
    manifests.map(({ app, keys }) => [
      app,
      Object.fromEntries(keys.map((name) => [name, keysOf(name).join(',')])),
    ]),
  );
}
