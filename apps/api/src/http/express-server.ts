import { IncomingMessage, ServerResponse, createServer } from 'node:http';
import { ExpressAdapter } from '@nestjs/platform-express';
import express, { type Express, type Request, type Response } from 'express';
import { parseQuery } from './client-text';

export function createExpress(): Express {
  const routes = express().disable('x-powered-by').disable('etag').set('query parser', parseQuery);
  // A verdict changes a document but not its ETag, so Express must never answer 304.
  Object.defineProperty(routes.request, 'fresh', { value: false });
  // So `@Body()` hands InputPipe the request itself, still unread.
  Object.defineProperty(routes.request, 'body', {
    get(this: Request) {
      return this;
    },
  });
  return routes;
}

/**
 * Express changes the prototype of each request and response. V8 then sees a new shape every time,
 * which slows all code that touches them. Made with that prototype, they keep one shape.
 */
export class ExpressServer extends ExpressAdapter {
  override initHttpServer(): void {
    const routes = this.getInstance<Express>();
    class RoutedRequest extends IncomingMessage {}
    class RoutedResponse extends ServerResponse<RoutedRequest> {}
    routes.request = Object.setPrototypeOf(RoutedRequest.prototype, routes.request) as Request;
    routes.response = Object.setPrototypeOf(RoutedResponse.prototype, routes.response) as Response;
    this.httpServer = createServer(
      { IncomingMessage: RoutedRequest, ServerResponse: RoutedResponse as typeof ServerResponse },
      routes,
    );
  }
}
