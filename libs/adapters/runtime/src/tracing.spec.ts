import { Settings } from './settings';
import { startTracing } from './tracing';

const ON = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318' };
const start = (environment) => startTracing('api', new Settings(environment), undefined);

jest.mock('./otlp-tracer', () => ({
  OtlpTracer: class {
    constructor(readonly options) {}
  },
}));

test.each([
  {},
  { OTEL_EXPORTER_OTLP_ENDPOINT: ' ', OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' },
  { ...ON, OTEL_SDK_DISABLED: 'TRUE' },
  { ...ON, OTEL_TRACES_EXPORTER: 'none' },
])('tracing is off with %j', async (environment) => {
  expect(await start(environment)).toBeUndefined();
});

test.each([
  [{}, { url: 'http://127.0.0.1:4318/v1/traces', ratio: 1 }],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1/a/' }, { url: 'http://127.0.0.1/a/v1/traces' }],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'http://127.0.0.1/in' }, { url: 'http://127.0.0.1/in' }],
  [{ OTEL_TRACES_SAMPLER: 'always_off' }, { ratio: 0 }],
  [
    { OTEL_TRACES_SAMPLER: 'parentbased_traceidratio', OTEL_TRACES_SAMPLER_ARG: '0.1' },
    { ratio: 0.1 },
  ],
])('%j has its standard meaning', async (environment, options) => {
  expect(await start({ ...ON, ...environment })).toMatchObject({ options });
});

test.each([
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'localhost:4318'],
  ['OTEL_EXPORTER_OTLP_PROTOCOL', 'grpc'],
  ['OTEL_TRACES_SAMPLER', 'xray'],
  ['OTEL_TRACES_SAMPLER_ARG', '10%'],
])('%s=%s is refused by name', async (name, value) => {
  const environment = { ...ON, OTEL_TRACES_SAMPLER: 'traceidratio', [name]: value };
  await expect(start(environment)).rejects.toThrow(`${name} must be`);
});
