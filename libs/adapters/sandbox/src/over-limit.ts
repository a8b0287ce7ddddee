// Not `toLocaleString`, whose first call loads locale data.
const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** The detail of a refusal: the file's own figure, and the limit. */
export function overLimit(figure: number, limit: number, unit: string): string {
  return `The file has ${grouped(figure)} ${unit}, and the limit is ${grouped(limit)}.`;
}
