import type { Server } from 'node:http';
import { VerdictWatch } from '@mailroom/documents';
import { listen, type Stop } from '@mailroom/runtime';
import { NEST_OPTIONS, rootModule, type AppContext } from '@mailroom/startup';
import { NestFactory } from '@nestjs/core';
import { followActor } from './access/actor';
import { ApiModule } from './api.module';
import { serveConsole } from './console/serve-console';
import { BodyLimits } from './http/body-limits';
import { prepareDrain } from './http/drain';
import { ExpressServer, createExpress } from './http/express-server';
import { observeRequests } from './http/observe-requests';
import { refuseUnreadable } from './http/unreadable-requests';
import { browserHeaders } from './links/browser-headers';
import { LINKS_PATH } from './links/public-url';
import { describeApi } from './openapi';
import { UPLOADS_PATH, tusHeaders } from './uploads/resumable/tus-protocol';

// Longer than the idle timeout of common load balancers, so that they are the ones to close.
const KEEP_ALIVE_MS = 65_000;

export async function startApi(context: AppContext): Promise<Stop> {
  const routes = createExpress()
    .use(observeRequests(context), serveConsole(), followActor)
    .use(
      [UPLOADS_PATH, `${LINKS_PATH}/upload`, `${LINKS_PATH}/resume`],
      tusHeaders(context.settings),
    )
    .use([UPLOADS_PATH, LINKS_PATH], browserHeaders(context.settings));
  const app = await NestFactory.create(rootModule(context, ApiModule), new ExpressServer(routes), {
    ...NEST_OPTIONS,
    // Its parsers would read a body before the guard has checked the caller.
    bodyParser: false,
  });
  let description: object | undefined;
  routes.get(
    '/openapi.json',
    (_, response) => void response.json((description ??= describeApi(app))),
  );
  await app.init();

  const server = app.getHttpServer() as Server;
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  server.requestTimeout = app.get(BodyLimits).totalMs;
  // Node would invite the body at once. This way a refused upload is never sent.
  server.on('checkContinue', routes).on('checkExpectation', routes);
  server.on('clientError', refuseUnreadable(context.log));
  const drain = prepareDrain(server, context.settings.drainMs());
  context.log.info({ port: await listen(server, context.settings, 'PORT', 3000) }, 'listening');

  return async () => {
    app.get(VerdictWatch).close();
    await drain();
    await app.close();
  };
}
