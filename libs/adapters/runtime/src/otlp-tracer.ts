// The build puts this file and the SDK in a bundle of their own, which only tracing.ts loads.
import {
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  TraceFlags,
  isSpanContextValid,
  trace,
  type Link,
  type SpanContext,
} from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import {
  BatchSpanProcessor,
  RandomIdGenerator,
  TraceIdRatioBasedSampler,
  TracerProvider,
  type SpanExporter,
} from '@opentelemetry/sdk-trace';
import type { Log } from './log';
import type { SpanEnd, SpanStart, Tracer } from './tracer';
import { unlessAborted } from './waiting';

const FLUSH_MS = 2000;
const KINDS = { server: SpanKind.SERVER, producer: SpanKind.PRODUCER, consumer: SpanKind.CONSUMER };

interface OtlpOptions {
  app: string;
  url: string;
  /** Sampling reads only the trace's id, so every process keeps the same traces. */
  ratio: number;
  log: Log;
}

export class OtlpTracer implements Tracer {
  private readonly provider: TracerProvider;
  /** The SDK takes a root's ids only from its generator, which it asks as the span starts. */
  private startingRoot: SpanContext | undefined;

  constructor({ app, url, ratio, log }: OtlpOptions) {
    const random = new RandomIdGenerator();
    const exporter = loggingOutages(new OTLPTraceExporter({ url }), log);
    this.provider = new TracerProvider({
      resource: defaultResource()
        .merge(resourceFromAttributes({ 'service.name': `mailroom-${app}` }))
        .merge(detectResources({ detectors: [envDetector] })),
      sampler: new TraceIdRatioBasedSampler(ratio),
      idGenerator: {
        generateTraceId: () => this.startingRoot?.traceId ?? random.generateTraceId(),
        generateSpanId: () => this.startingRoot?.spanId ?? random.generateSpanId(),
      },
      spanProcessors: [new BatchSpanProcessor({ exporter })],
    });
  }

  start({ kind, name, correlationId, attributes, traceparent }: SpanStart): {
    end(ending?: SpanEnd): void;
  } {
    const root = rootOf(correlationId);
    this.startingRoot = kind === 'server' ? root : undefined;
    const span = this.provider
      .getTracer('mailroom')
      .startSpan(
        name,
        { kind: KINDS[kind], attributes, links: linksTo(traceparent) },
        kind === 'server' ? ROOT_CONTEXT : trace.setSpanContext(ROOT_CONTEXT, root),
      );
    return {
      end({ name: finalName = name, attributes: learned, failure } = {}): void {
        span.updateName(finalName).setAttributes({ ...learned, 'error.type': failure });
        if (failure !== undefined) span.setStatus({ code: SpanStatusCode.ERROR });
        span.end();
      },
    };
  }

  async close(): Promise<void> {
    const flushed = unlessAborted(this.provider.shutdown(), AbortSignal.timeout(FLUSH_MS));
    await flushed.catch(() => undefined);
  }
}

/** Any process can name the request's span. This half of a UUID is never all zeros. */
function rootOf(correlationId: string): SpanContext {
  const traceId = correlationId.replaceAll('-', '').toLowerCase();
  return { traceId, spanId: traceId.slice(16), traceFlags: TraceFlags.SAMPLED, isRemote: true };
}

function linksTo(traceparent = ''): Link[] {
  const [, traceId = '', spanId = '', flags = '0'] =
    /^(?!ff)[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(?:-|$)/.exec(traceparent) ?? [];
  const context = { traceId, spanId, traceFlags: parseInt(flags, 16), isRemote: true };
  return isSpanContextValid(context) ? [{ context }] : [];
}

/** Not through Health: a process without its collector is still ready. */
function loggingOutages(exporter: SpanExporter, log: Log): SpanExporter {
  let failing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const { error } = result;
        if (error && !failing)
          log.warn({ error }, 'the collector takes no spans: they are dropped');
        if (!error && failing) log.info({}, 'the collector takes spans again');
        failing = error !== undefined;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}
