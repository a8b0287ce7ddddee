import { Settings, type Environment } from '@mailroom/runtime';
import { chooseScanner } from './scanner-choice';

const choose = (environment: Environment, signatures?: string) =>
  chooseScanner(new Settings(environment), () => signatures);

it('starts clamd when it and signatures are installed', () => {
  expect(choose({}, '/signatures')).toEqual({
    signatures: '/signatures',
    settings: {},
    isDevelopment: false,
  });
});

it('starts no scanner when it is given one', () => {
  expect(choose({ CLAMD_URL: 'tcp://scanner:3310' }, '/signatures')).toEqual({
    settings: {},
    isDevelopment: false,
  });
});

it("opts in to the development engine when there is no ClamAV, keeping the user's values", () => {
  expect(choose({ DEPLOYMENT_ENVIRONMENT: 'production' })).toEqual({
    settings: { SCAN_ENGINE: 'development', ALLOW_UNSAFE_DEVELOPMENT_SCAN_ENGINE: 'true' },
    isDevelopment: true,
  });
});

it.each(['clamav', 'development', 'misspelt'])('adds no opt-in to SCAN_ENGINE=%s', (engine) => {
  expect(choose({ SCAN_ENGINE: engine })).toEqual({
    settings: {},
    isDevelopment: engine === 'development',
  });
});
