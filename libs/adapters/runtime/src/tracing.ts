import { ConfigurationError } from './errors';
import type { Log } from './log';
import type { Settings } from './settings';
import type { Tracer } from './tracer';

/** Undefined, with none of the SDK loaded, unless OpenTelemetry's settings name an endpoint. */
export async function startTracing(
  app: string,
  settings: Settings,
  log: Log,
): Promise<Tracer | undefined> {
  const disabled =
    settings.text('OTEL_SDK_DISABLED')?.toLowerCase() === 'true' ||
    settings.text('OTEL_TRACES_EXPORTER') === 'none';
  const url = disabled ? undefined : readUrl(settings);
  if (url === undefined) return undefined;

  // Receivers take both encodings on their HTTP port, but gRPC has a port of its own.
  settings.choice(
    exporterSetting(settings, 'PROTOCOL'),
    ['http/json', 'http/protobuf'],
    'http/json',
  );
  const ratio = readRatio(settings);
  const { OtlpTracer } = await import('./otlp-tracer');
  return new OtlpTracer({ app, url, ratio, log });
}

function exporterSetting(settings: Settings, suffix: string): string {
  const forTraces = `OTEL_EXPORTER_OTLP_TRACES_${suffix}`;
  return settings.text(forTraces) === undefined ? `OTEL_EXPORTER_OTLP_${suffix}` : forTraces;
}

function readUrl(settings: Settings): string | undefined {
  const name = exporterSetting(settings, 'ENDPOINT');
  const url = settings.text(name);
  if (url === undefined) return undefined;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new ConfigurationError(`${name} must be a URL, such as http://collector:4318.`);
  }
  return name.includes('TRACES') ? url : `${url.replace(/\/+$/, '')}/v1/traces`;
}

function readRatio(settings: Settings): number {
  const samplers = ['always_on', 'always_off', 'traceidratio'];
  // Every trace starts here, so a parent-based sampler comes to the same as its plain form.
  const choices = [...samplers, ...samplers.map((name) => `parentbased_${name}`)];
  const sampler = settings.choice('OTEL_TRACES_SAMPLER', choices, 'always_on');
  if (!sampler.endsWith('traceidratio')) return sampler.endsWith('always_on') ? 1 : 0;

  const ratio = Number(settings.text('OTEL_TRACES_SAMPLER_ARG') ?? 1);
  if (ratio >= 0 && ratio <= 1) return ratio;
  throw new ConfigurationError('OTEL_TRACES_SAMPLER_ARG must be a number from 0 to 1.');
}
