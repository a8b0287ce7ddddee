/** Identifiers and codes, never users' text. */
type SpanAttributes = Record<string, string | number | undefined>;

export interface SpanStart {
  /** A `server` span is the root of its trace, and the parent of the others. */
  kind: 'server' | 'producer' | 'consumer';
  name: string;
  /** It is the trace's id, so neither a message nor a row has to carry a context. */
  correlationId: string;
  attributes?: SpanAttributes;
  /** A caller's context in them becomes a link: a tenant chooses neither our ids nor our sampling. */
  headers?: Record<string, string | string[] | undefined>;
}

export interface SpanEnd {
  /** If a better one is known by now. */
  name?: string;
  attributes?: SpanAttributes;
  /** A code, which marks the span as failed. An error's message may quote a file. */
  failure?: string;
}

/** Also its injection token, which is `@Optional()`: there is none while tracing is off. */
export abstract class Tracer {
  abstract start(span: SpanStart): { end(ending?: SpanEnd): void };
  /** Sends what is left. It never rejects, and does not wait long for a collector. */
  abstract close(): Promise<void>;
}
