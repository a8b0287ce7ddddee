/**
 * A node of ScriptDom's tree, with its class and properties named as in Microsoft's reference.
 * A property that is null, false or an empty list is left out.
 */
export interface Node {
  type: string;
  line: number;
  [property: string]: Node | Node[] | string | number | undefined;
}

type Maybe = Node | undefined;

export function child(node: Maybe, ...path: string[]): Maybe {
  return path.reduce((parent, property) => parent?.[property] as Maybe, node);
}

export function list(node: Maybe, ...path: string[]): Node[] {
  return [child(node, ...path) ?? []].flat();
}

/** A plain property, or the name or literal that it holds. Empty if there is none. */
export function text(node: Maybe, ...path: string[]): string {
  const value = child(node, ...path) as Maybe | string;
  return typeof value === 'object' ? text(value, 'Value') : (value ?? '');
}

export function has(node: Maybe, ...path: string[]): boolean {
  return child(node, ...path) !== undefined;
}

/** The parts of a dotted name. */
export function parts(node: Maybe, ...path: string[]): string[] {
  return list(node, ...path, 'Identifiers').map((identifier) => text(identifier));
}

export function dotted(node: Maybe, ...path: string[]): string {
  return parts(node, ...path).join('.');
}

/** A column's own name, from any of the ways in which a list of columns holds it. */
export function columnName(node: Node): string {
  return parts(child(node, 'Column') ?? node, 'MultiPartIdentifier').at(-1) ?? text(node);
}

export function children(node: Node): Node[] {
  return Object.values(node).flatMap((value) => (typeof value === 'object' ? value : []));
}

/** The node and all below it, except below those that `enter` refuses. */
export function descendants(node: Node, enter: (node: Node) => boolean = () => true): Node[] {
  const found: Node[] = [];
  const visit = (next: Node): void => {
    found.push(next);
    if (enter(next)) children(next).forEach(visit);
  };
  visit(node);
  return found;
}
