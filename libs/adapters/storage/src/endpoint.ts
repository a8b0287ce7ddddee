import { setTimeout as delay } from 'node:timers/promises';
import {
  RestError,
  bearerTokenAuthenticationPolicy,
  createDefaultHttpClient,
  createEmptyPipeline,
  createHttpHeaders,
  createPipelineRequest,
  proxyPolicy,
  type HttpMethods,
  type PipelineResponse,
} from '@azure/core-rest-pipeline';
import type { Identity } from './identity';
import { RETRY_MS, storageCall, type CallLimits } from './storage-call';

const API_VERSION = '2025-01-05';
const TOKEN_SCOPE = 'https://storage.azure.com/.default';
const CONTENT_STATUSES = new Set([200, 206]);

const http = createDefaultHttpClient();

export interface StorageRequest {
  method: HttpMethods;
  /** Below the container or queue, and not yet percent-encoded. */
  path?: string;
  query?: Record<string, string | number>;
  headers?: Record<string, string>;
  body?: Buffer | string;
  /** Leaves a successful answer's body unread, in `readableStreamBody`. */
  streamed?: boolean;
}

/**
 * One container or queue, over the REST API. The storage SDKs run on this same pipeline, but their
 * serializers double the processor time of a call, and every document makes five.
 */
export class Endpoint {
  private readonly pipeline = createEmptyPipeline();

  /** `url` is asked before every call. */
  constructor(
    readonly url: () => string,
    readonly identity?: Identity,
  ) {
    this.pipeline.addPolicy(proxyPolicy());
    if (identity === undefined) return;
    const authentication = { credential: identity, scopes: TOKEN_SCOPE };
    this.pipeline.addPolicy(bearerTokenAuthenticationPolicy(authentication));
  }

  /** Resolves only to an answer of success. */
  call(request: StorageRequest, limits?: CallLimits): Promise<PipelineResponse> {
    return storageCall(async ({ abortSignal }) => {
      try {
        return await this.send(request, abortSignal);
      } catch (error) {
        if (!mayPass(error)) throw error;
        await delay(RETRY_MS, undefined, { signal: abortSignal });
        return this.send(request, abortSignal);
      }
    }, limits);
  }

  private async send(request: StorageRequest, abortSignal: AbortSignal): Promise<PipelineResponse> {
    const response = await this.pipeline.sendRequest(
      http,
      createPipelineRequest({
        url: this.addressOf(request),
        method: request.method,
        headers: createHttpHeaders({ 'x-ms-version': API_VERSION, ...request.headers }),
        body: request.body,
        streamResponseStatusCodes: request.streamed ? CONTENT_STATUSES : undefined,
        // For Azurite. A token is still sent over TLS alone.
        allowInsecureConnection: true,
        abortSignal,
      }),
    );
    if (response.status < 300) return response;
    const code = response.headers.get('x-ms-error-code');
    throw new RestError('Storage refused the call.', { statusCode: response.status, code });
  }

  private addressOf({ path, query = {} }: StorageRequest): string {
    const [resource = '', signature] = this.url().split('?');
    const parameters = Object.entries(query).map(
      ([name, value]) => `${name}=${encodeURIComponent(value)}`,
    );
    const segments = path?.split('/').map(encodeURIComponent) ?? [];
    const search = (signature ? [signature, ...parameters] : parameters).join('&');
    return [resource, ...segments].join('/') + (search && `?${search}`);
  }
}

/** A broken connection, or a server that says it is busy. */
function mayPass(error: unknown): boolean {
  return error instanceof RestError && [undefined, 500, 503].includes(error.statusCode);
}
