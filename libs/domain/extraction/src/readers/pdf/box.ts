/** In points, with y rising up the page. */
export interface Box {
  left: number;
  bottom: number;
  right: number;
  top: number;
}

export function areaOf({ left, bottom, right, top }: Box): number {
  return (right - left) * (top - bottom);
}

export function contains({ left, bottom, right, top }: Box, x: number, y: number): boolean {
  return x >= left && x <= right && y >= bottom && y <= top;
}

export function around(boxes: readonly Box[]): Box {
  return boxes.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    bottom: Math.min(a.bottom, b.bottom),
    right: Math.max(a.right, b.right),
    top: Math.max(a.top, b.top),
  }));
}
