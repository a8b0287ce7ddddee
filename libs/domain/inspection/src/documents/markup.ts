import type { DefaultTreeAdapterTypes } from 'parse5';
import type { Bytes } from './bytes';
import { unlessDamaged, worst, type Activity } from './activity';
import { runsCode } from './links';
import { attributeOf, encodingOf, walkXml, type XmlElement } from './xml';

// A page is parsed into a tree, which takes some thirty times its size.
const MAX_HTML_BYTES = 10_000_000;
const ACTIVE_ELEMENT =
  /^(script|handler|i?frame|frameset|fencedframe|portal|object|embed|applet|hta:application)$/i;
const ADDRESS = /^(href|src|action|formaction|data|poster|background|to|from|by|values|base)$/i;
const WEB_NAMESPACE = /^http:\/\/www\.w3\.org\/(1999\/xhtml|2000\/svg)$/;

/** Looks for script, event handlers, script addresses, frames and objects. */
export async function examineMarkup(bytes: Bytes, type: string): Promise<Activity> {
  if (type === 'text/html') return examineHtml(bytes);
  let activity: Activity = 'inert';
  // In other XML, an element named `script` or `object` is only data.
  let isWeb = type === 'image/svg+xml';
  const walk = async (): Promise<Activity> => {
    await walkXml(bytes.chunks(), {
      open(element) {
        isWeb ||= element.attributes.some(([, value]) => WEB_NAMESPACE.test(value));
        if (isWeb && isActive(element)) activity = 'active';
      },
      instruction(target, body) {
        if (target === 'xml-stylesheet' && !/type\s*=\s*.text\/css/.test(body)) activity = 'active';
      },
    });
    return 'inert';
  };
  if ((await unlessDamaged(walk, 'unknown')) === 'inert') return activity;
  // What is not well formed is still read as HTML where a page includes it.
  return worst(activity, 'unknown', isWeb ? await examineHtml(bytes) : 'unknown');
}

async function examineHtml(bytes: Bytes): Promise<Activity> {
  const { parse } = await import('parse5');
  const source = bytes.upTo(0, MAX_HTML_BYTES);
  const pending: DefaultTreeAdapterTypes.Node[] = [
    parse(new TextDecoder(encodingOf(source)).decode(source)),
  ];
  for (let node; (node = pending.pop());) {
    if ('attrs' in node) {
      const attributes = node.attrs.map(({ name, value }) => [name, value] as const);
      if (isActive({ name: node.tagName, attributes })) return 'active';
    }
    if ('content' in node) pending.push((node as DefaultTreeAdapterTypes.Template).content);
    if ('childNodes' in node) for (const child of node.childNodes) pending.push(child);
  }
  return bytes.size > MAX_HTML_BYTES ? 'unknown' : 'inert';
}

function isActive(element: XmlElement): boolean {
  if (ACTIVE_ELEMENT.test(element.name)) return true;
  const refreshes = /^refresh$/i.test(attributeOf(element, 'http-equiv'));
  if (
    refreshes &&
    /^[\s\d.]*[;,\s]\s*[^\s\d.]/.test(attributeOf(element, 'content').slice(0, 200))
  ) {
    return true;
  }
  return element.attributes.some(
    ([name, value]) =>
      /^on[a-z]{3,}$/i.test(name) ||
      // An animation lists its values with semicolons.
      (ADDRESS.test(name) && (name === 'values' ? value.split(';') : [value]).some(runsCode)),
  );
}
