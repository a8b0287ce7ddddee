import type { ApiOperationOptions } from '@nestjs/swagger';

const BYTES = { type: 'string', format: 'binary' };

/** An upload's body in OpenAPI: the raw bytes, or a form with these parts before the file. */
export function fileBody(
  parts: Record<string, { $ref: string }> = {},
): ApiOperationOptions['requestBody'] {
  return {
    required: true,
    content: {
      'application/octet-stream': { schema: BYTES },
      'multipart/form-data': {
        schema: { type: 'object', required: ['file'], properties: { ...parts, file: BYTES } },
      },
    },
  };
}
