import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { ProblemJson } from './http/problem';

export function describeApi(app: INestApplication): OpenAPIObject {
  const base = new DocumentBuilder()
    .setTitle('Mailroom')
    .setDescription('Upload a document, wait for its verdict, and download it only if it is clean.')
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'API key or JWT' })
    .addGlobalResponse({
      status: 'default',
      description: 'A problem (RFC 9457). Its `code` is stable.',
      content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
    })
    .build();
  return SwaggerModule.createDocument(app, base, {
    extraModels: [ProblemJson],
    operationIdFactory: (_, method) => method,
  });
}
