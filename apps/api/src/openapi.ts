import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { WebhookBodyJson } from './deliveries/webhook-json';
import { ProblemJson } from './http/problem';

interface Operation {
  parameters: { name: string }[];
  responses: Record<string, { headers?: object }>;
}

const HEADERS = {
  'X-Correlation-Id': 'Finds the request and its jobs in the logs.',
  'Retry-After': 'In seconds, if the same request may work later.',
  ETag: 'For `If-Match`: the revision, or the SHA-256 of a file.',
  'Content-Range': 'Which bytes these are.',
};

export function describeApi(app: INestApplication): OpenAPIObject {
  const base = new DocumentBuilder()
    .setTitle('Mailroom')
    .setDescription('Upload a document, wait for its verdict, and download it only if it is clean.')
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'API key or JWT' })
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'Platform key' }, 'platform')
    .addGlobalResponse({
      status: 'default',
      description: 'A problem (RFC 9457). Its `code` is stable.',
      content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
    })
    .build();
  const document = SwaggerModule.createDocument(app, base, {
    extraModels: [ProblemJson, WebhookBodyJson],
    operationIdFactory: (_, method) => method,
  });
  // The copy also parts the objects that Nest shares between routes.
  const copy = JSON.parse(JSON.stringify(document), listNull) as OpenAPIObject;
  for (const path of Object.values(copy.paths)) addHeaders(Object.values(path) as Operation[]);
  return copy;
}

/** In OpenAPI 3.0, `nullable` alone does not let null past an `enum`. */
function listNull(_: string, value: unknown): unknown {
  const schema = value as { nullable?: unknown; enum?: unknown[] } | null;
  if (schema?.nullable === true && schema.enum) schema.enum = [...new Set([...schema.enum, null])];
  return value;
}

function addHeaders(operations: Operation[]): void {
  const isTagged = operations.some(({ parameters }) =>
    parameters.some(({ name }) => name === 'If-Match'),
  );
  for (const [status, response] of operations.flatMap((one) => Object.entries(one.responses))) {
    const isSent: Record<string, boolean> = {
      'X-Correlation-Id': true,
      'Retry-After': status === 'default',
      ETag: isTagged && (status === '200' || status === '206'),
      'Content-Range': status === '206',
    };
    response.headers = Object.fromEntries(
      Object.entries(HEADERS)
        .filter(([name]) => isSent[name])
        .map(([name, description]) => [name, { description, schema: { type: 'string' } }]),
    );
  }
}
