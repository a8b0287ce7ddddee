import { Settings, type Environment } from '@mailroom/runtime';
import { chooseScanner } from './scanner-choice';

const choose = (environment: Environment, signatures?: string) =>
  chooseScanner(new Settings(environment), () => signatures);

it('starts clamd when it and signatures are installed', () => {
  expect(choose({}, '/signatures')).toEqual({
    signatures: '/signatures',
    settings: {},
  });
});

it('starts no scanner when it is given one', () => {
  expect(choose({ CLAMD_URL: 'tcp://scanner:3310' }, '/signatures')).toEqual({
    settings: {},
  });
});

it.each([{}, { SCAN_ENGINE: 'builtin' }, { ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE: 'true' }])(
  'uses the built-in engine when there is no ClamAV, given %j',
  (environment) => {
    expect(choose(environment)).toEqual({
      settings: { SCAN_ENGINE: 'builtin', DEPLOYMENT_ENVIRONMENT: 'local' },
      warning: expect.stringContaining('install ClamAV'),
    });
  },
);

it('keeps a named environment, so that the built-in engine can refuse it', () => {
  const { settings } = choose({ DEPLOYMENT_ENVIRONMENT: 'production' });

  expect(settings.DEPLOYMENT_ENVIRONMENT).toBe('production');
});

it.each(['clamav', 'development', 'misspelt'])('adds no opt-in to SCAN_ENGINE=%s', (engine) => {
  expect(choose({ SCAN_ENGINE: engine }).settings).toEqual({});
});
