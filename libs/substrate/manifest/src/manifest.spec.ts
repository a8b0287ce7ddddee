import { parseManifest } from './manifest';

test('a manifest gets a time limit for every kind', () => {
  expect(parseManifest({ app: 'ocr-worker', kinds: [{ kind: 'ocr' }] })).toMatchObject({
    app: 'ocr-worker',
    roles: [],
    containers: {},
    everyContainer: [],
    everyQueue: [],
    optional: {},
    kinds: [
      {
        kind: 'ocr',
        subscribesTo: [],
        timeLimitSeconds: 300,
        onAbandon: null,
        onRetry: null,
        output: null,
      },
    ],
  });
});

test.each(['constructor', 'prototype'])('a container may be named %s', (name) => {
  const { containers } = parseManifest({ app: 'some-app', containers: { [name]: ['read'] } });

  expect(Object.entries(containers)).toEqual([[name, ['read']]]);
});

test.each([
  [{ app: 'My App' }, 'app must be'],
  [{ role: [] }, 'role is not known. The fields there are: app, roles,'],
  [{ roles: ['pg_read_all_data'] }, 'roles.0 must be text that matches'],
  [{ containers: { uploads: ['own'] } }, 'containers.uploads.0 must be one of read, create,'],
  [{ everyContainer: ['own'] }, 'everyContainer.0 must be'],
  [{ optional: { repair: { kinds: [] } } }, 'optional.repair.kinds is not known'],
  [{ kinds: [{ kind: 'ocr', output: 'text' }] }, 'needs the role mailroom_extractor'],
  [
    { roles: ['mailroom_text_worker'], kinds: [{ kind: 'pic', output: 'file' }] },
    '"pic": ["write"]',
  ],
  [
    {
      roles: ['mailroom_text_worker'],
      containers: { uploads: ['write'] },
      kinds: [{ kind: 'uploads', output: 'file' }],
    },
    'another name',
  ],
  [{ containers: 'uploads' }, 'containers must be an object, not "uploads"'],
  [{ containers: { Uploads: [] } }, 'containers.Uploads must be text that matches'],
  [{ kinds: ['ocr'] }, 'kinds.0 must be an object, not "ocr"'],
  [{ kinds: [{}] }, 'kinds.0.kind is missing'],
  [
    { kinds: [{ kind: 'ocr', maxAttempts: 2, schedule: { attempts: 3, longestWaitSeconds: 9 } }] },
    'kinds.0 has a schedule, so its maxAttempts must be left out',
  ],
  [{ kinds: {} }, 'kinds must be a list'],
  [{ kinds: [{ kind: 'scan-poison' }] }, 'kind must be'],
  [
    { kinds: [{ kind: 'ocr', timeLimitSeconds: 0 }] },
    'In a manifest, kinds.0.timeLimitSeconds must be a whole number from 1 to 86400, not 0.',
  ],
  [{ kinds: [{ kind: 'ocr', onAbandon: 'x; DROP' }] }, 'onAbandon must be'],
])('%j is refused with its cause', (flaw, cause) => {
  expect(() => parseManifest({ app: 'some-app', ...flaw })).toThrow(cause);
});

test.each([[['read']], [['create', 'write']]])(
  'a kind that yields documents is refused the rights %j on uploads',
  (uploads) => {
    const manifest = {
      app: 'split-worker',
      roles: ['mailroom_content_worker'],
      containers: { uploads },
      kinds: [{ kind: 'split', output: 'documents' }],
    };

    expect(() => parseManifest(manifest)).toThrow('"create", and not "write"');
  },
);
