import { Controller, Get, Module } from '@nestjs/common';
import { APP_GUARD, ModulesContainer, NestFactory } from '@nestjs/core';
import { OpenTo } from './access';
import { AccessGuard } from './access.guard';

@Controller()
class ForgetfulController {
  @Get('declared')
  @OpenTo('anyone', 'Read the secret')
  declared() {
    return this.secret();
  }

  @Get('forgotten')
  forgotten() {
    return this.secret();
  }

  secret() {
    return 'the secret';
  }
}

@Module({
  controllers: [ForgetfulController],
  providers: [
    {
      provide: APP_GUARD,
      useFactory: (modules) => new AccessGuard(null, null, null, null, null, modules),
      inject: [ModulesContainer],
    },
  ],
})
class ForgetfulModule {}

let app;
beforeEach(async () => {
  app = await NestFactory.create(ForgetfulModule, { logger: false, abortOnError: false });
});
afterEach(() => app.close());

test('an app does not start with a route that declares no audience', async () => {
  await expect(app.init()).rejects.toThrow(
    'Say with @OpenTo who may call ForgetfulController.forgotten.',
  );
});

test('the guard refuses such a route, even past that check', async () => {
  jest.spyOn(AccessGuard.prototype, 'onModuleInit').mockReturnValueOnce();
  await app.listen(0, '127.0.0.1');
  const url = await app.getUrl();

  expect(await (await fetch(`${url}/declared`)).text()).toBe('the secret');
  expect((await fetch(`${url}/forgotten`)).status).toBe(500);
});
