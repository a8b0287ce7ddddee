import { createServer, type Server, type ServerResponse } from 'node:http';
import type { Health } from './health';
import type { Metrics } from './metrics';

/** Serves `/healthz`, `/readyz` and `/metrics`, apart from any port that tenants can reach. */
export function createOperationsServer(health: Health, metrics: Metrics): Server {
  return createServer((request, response) => {
    const path = request.url?.split('?')[0];
    if (path === '/healthz') return sendJson(response, 200, { status: 'alive' });
    if (path === '/readyz') {
      const readiness = health.readiness();
      return sendJson(response, readiness.status === 'ready' ? 200 : 503, readiness);
    }
    if (path !== '/metrics') return sendJson(response, 404, { code: 'not_found' });
    metrics.registry.metrics().then(
      (text) => response.writeHead(200, { 'Content-Type': metrics.registry.contentType }).end(text),
      () => sendJson(response, 500, { code: 'metrics_failed' }),
    );
  });
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
}
