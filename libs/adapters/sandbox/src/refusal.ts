/** Throw it when the file is at fault, so that another try would end the same way. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  /** `reason` is a code in snake_case. `detail` is a sentence for people, and never quotes the file. */
  constructor(
    readonly reason: string,
    readonly detail?: string,
  ) {
    super(reason);
  }
}

// Not `toLocaleString`, whose first call loads locale data.
const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** Names the file's own figure and the limit. `unit` is plural: "bytes of XML". */
export function overLimit(figure: number, limit: number, unit: string): string {
  return `The file has ${grouped(figure)} ${unit}, and the limit is ${grouped(limit)}.`;
}

export function checkLimit(reason: string, figure: number, limit: number, unit: string): void {
  if (figure > limit) throw new Refusal(reason, overLimit(figure, limit, unit));
}

/** With no `usedBytes`, an allocation failed before anyone could measure it. */
export function memoryRefusal(limitBytes: number, usedBytes?: number): Refusal {
  const megabytes = (bytes: number): string => `${grouped(Math.ceil(bytes / 1e6))} MB`;
  const need = usedBytes === undefined ? 'ran out of' : `took at least ${megabytes(usedBytes)} of`;
  return new Refusal(
    'memory_limit',
    `Reading the file ${need} memory, and the limit is ${megabytes(limitBytes)}.`,
  );
}
