// What many properties say of themselves in OpenAPI.

export const ID = { format: 'uuid' };
export const TEXT_OR_NULL = { type: String, nullable: true };
export const TIME_OR_NULL = { type: Date, nullable: true };
export const BIG_COUNT = { type: 'integer', format: 'int64' } as const;

export const ANY_JSON = {
  nullable: true,
  oneOf: [
    { type: 'string' },
    { type: 'number' },
    { type: 'boolean' },
    { type: 'array', items: {} },
    { type: 'object', additionalProperties: true },
  ],
};
