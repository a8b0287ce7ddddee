import { isUuid } from '@mailroom/database';
import { MAX_FIELDS_BYTES, MAX_TAGS } from '@mailroom/documents';
import { planRuns } from './plan';
import { RULE_LIMIT_MS } from './rule';

/** Plans the rules, each given as its steps or as `{ when, steps }`, on a plain document. */
async function plan(
  rules,
  { tags = [], fields = {}, text = null, fact = 'clean', limits, ...more } = {},
) {
  const subject = JSON.stringify({
    name: 'a.png',
    contentType: 'image/png',
    classification: 'Internal',
    scannedAt: null,
    tags: JSON.stringify(tags),
    fields: JSON.stringify(fields),
    text,
    destinations: null,
    ...more,
    rules: rules.map((rule, id) => ({
      id,
      earlierSteps: rule.earlier && JSON.stringify(rule.earlier),
      conditions: JSON.stringify(rule.when ?? {}),
      steps: JSON.stringify(rule.steps ?? rule),
    })),
  });
  const planned = await planRuns({ subject, fact }, new AbortController().signal, limits);
  const outcomes = planned.runs.map(({ steps }) =>
    JSON.parse(steps).map(({ outcome, reason }) => reason ?? outcome),
  );
  return { ...planned, outcomes };
}
const tag = (tag) => ({ type: 'add_tag', tag });
const set = (field, value) => ({ type: 'set_field', field, value });

test('every condition must hold, and a rule sees the edits of older rules', async () => {
  const { tags } = await plan([
    { when: { hasTag: 'image' }, steps: [tag('too early')] },
    { when: { contentType: 'image/*' }, steps: [tag('image')] },
    { when: { hasTag: 'image', nameMatches: '*.pdf' }, steps: [tag('half')] },
    { when: { hasTag: 'image', nameMatches: '*.png' }, steps: [tag('both')] },
  ]);

  expect(tags).toEqual(['image', 'both']);
});

test('steps that change nothing leave the revision alone', async () => {
  const steps = [tag('a'), set('n', 1), { type: 'set_field', field: 'n', pattern: '(\\d)' }];

  expect(await plan([steps], { tags: ['a'], fields: { n: 1 }, text: 'none' })).toMatchObject({
    fields: null,
    outcomes: [['unchanged', 'unchanged', 'no_match']],
    runs: [{ status: 'succeeded' }],
  });
});

test("a step that would pass a patch's limits fails alone", async () => {
  const tags = Array.from({ length: MAX_TAGS - 1 }, (_, n) => `tag ${n}`);
  const fields = { big: 'x'.repeat(MAX_FIELDS_BYTES - '{"big":"","a":1}'.length) };
  const steps = [tag('last'), tag('over'), set('a', 10), set('a', 1)];

  const planned = await plan([[{ type: 'deliver', destinationId: 'x' }, ...steps]], {
    tags,
    fields,
  });

  expect(planned).toMatchObject({
    tags: [...tags, 'last'],
    fields: JSON.stringify({ ...fields, a: 1 }),
    outcomes: [
      ['destination_unavailable', 'applied', 'too_many_tags', 'fields_too_large', 'applied'],
    ],
    runs: [{ status: 'failed' }],
    deliveries: [],
  });
});

test('a field is set as a patch would set it, whatever its name', async () => {
  const { fields } = await plan([[set('__proto__', 'x'), set('old', null)]], {
    fields: { old: 1 },
  });

  expect(fields).toBe('{"__proto__":"x"}');
});

test('an event that is planned again, as after a restore, delivers under the same ids', async () => {
  const deliver = { type: 'deliver', destinationId: 'x' };
  const ids = async (versionId, fact) => {
    const given = { versionId, fact, destinations: [{ id: 'x' }] };
    return (await plan([[deliver, deliver], [deliver]], given)).deliveries.map(({ id }) => id);
  };
  const first = await ids('v1', 'clean');

  expect(await ids('v1', 'clean')).toEqual(first);
  const all = [...first, ...(await ids('v2', 'clean')), ...(await ids('v1', 'text'))];
  expect(new Set(all.filter(isUuid)).size).toBe(9);
});

const find = (field, pattern) => ({ type: 'set_field', field, pattern });

test('a hundred ordinary patterns all search a text of 500 pages', async () => {
  const line = 'Payment of invoice 2024 is due within thirty days, under section 12.5.\n';
  const totals = Array.from({ length: 100 }, (_, n) => `Total ${n}: ${n}.50`);
  const rules = totals.map((_, n) => [find(`f${n}`, `(?i)total ${n}:\\s*(\\S+)`)]);
  const limits = { ruleMs: RULE_LIMIT_MS, jobMs: Infinity, jobElapsedMs: Infinity };

  const planned = await plan(rules, { text: line.repeat(500 * 45) + totals.join('\n'), limits });

  expect(planned.outcomes).toEqual(totals.map(() => ['applied']));
  expect(JSON.parse(planned.fields).f99).toBe('99.50');
});

test('what an earlier release did around a step that ran out of time is not done again', async () => {
  const steps = [find('n', '(\\d)'), { type: 'deliver', destinationId: 'x' }, tag('since removed')];
  const earlier = [
    { step: steps[0], outcome: 'failed', reason: 'time_limit' },
    { step: steps[1], outcome: 'applied', deliveryId: 'sent' },
    { step: steps[2], outcome: 'applied' },
  ];

  const planned = await plan([{ steps, earlier }], { text: '7', destinations: [{ id: 'x' }] });

  expect(planned).toMatchObject({
    fields: '{"n":"7"}',
    tags: [],
    deliveries: [],
    unfinished: null,
  });
  expect(JSON.parse(planned.runs[0].steps)[1].deliveryId).toBe('sent');
});

const RECEIPT = {
  total: 120.5,
  printed: '99.90',
  date: '2026-03-01',
  vendor: { name: 'Cafe\u0301', 'a/b': 1 },
  lines: [{ sku: 'A/1' }],
  note: null,
};
const ON_RECEIPT = { fact: 'output.receipt', output: JSON.stringify(RECEIPT) };

test('conditions test the output, fields, size and reason, alone and combined', async () => {
  const cases = [
    [true, { output: { '/total': { gte: 120.5, lte: 120.5 }, total: { equals: 120.5 } } }],
    [false, { output: { '/total': { gte: 121 } } }],
    [true, { output: { '/printed': { lte: 100 } } }],
    [false, { output: { '/vendor/name': { lte: 100 } } }],
    [false, { output: { '/absent': { lte: 100 } } }],
    [true, { output: { '/date': { gte: '2026-01-01', lte: '2026-12-31' } } }],
    [true, { output: { '/vendor/name': { equals: 'Caf\u00e9' }, '/vendor/a~1b': { equals: 1 } } }],
    [true, { output: { '/lines/0': { equals: { sku: 'A/1' } }, '': { exists: true } } }],
    [true, { output: { '/note': { exists: false }, '/lines/length': { exists: false } } }],
    [false, { output: { '/constructor': { exists: true } } }],
    [true, { fields: { 'a/b': { equals: false } } }],
    [false, { fields: { '/a/b': { exists: true } } }],
    [true, { size: { gte: 10, lte: 10 }, reason: 'encrypted' }],
    [false, { size: { lte: 9 } }],
    [false, { reason: 'empty' }],
    [true, { any: [{ hasTag: 'none' }, { not: { size: { lte: 9 } } }] }],
    [false, { any: [{ hasTag: 'none' }, { reason: 'empty' }] }],
    [true, { not: { reason: 'encrypted', hasTag: 'none' } }],
  ];

  const { runs } = await plan(
    cases.map(([, when]) => ({ when, steps: [tag('a')] })),
    { ...ON_RECEIPT, fields: { 'a/b': false }, size: 10, reason: 'encrypted' },
  );

  expect(runs.map(({ automationId }) => cases[automationId])).toEqual(
    cases.filter(([holds]) => holds),
  );
});

const copy = (field, from) => ({ type: 'set_field', field, from });
const rename = (template) => ({ type: 'rename', template });

test('a value from the output replaces its field, unless it is absent or no field may hold it', async () => {
  const output = JSON.stringify({ ...RECEIPT, huge: 2 ** 60, long: 'x'.repeat(MAX_FIELDS_BYTES) });
  const steps = [
    copy('vendor', '/vendor'),
    copy('__proto__', 'total'),
    copy('kept', '/note'),
    copy('kept', '/huge'),
    copy('kept', '/long'),
  ];

  const planned = await plan([steps], {
    ...ON_RECEIPT,
    output,
    fields: { vendor: { old: 1 }, kept: 1 },
  });

  expect(planned.fields).toBe(
    `{"vendor":${JSON.stringify(RECEIPT.vendor)},"kept":1,"__proto__":120.5}`,
  );
  expect(planned.outcomes).toEqual([
    ['applied', 'applied', 'no_value', 'invalid_value', 'fields_too_large'],
  ]);
});

test('a new name is checked like any name, and later rules see it', async () => {
  const planned = await plan(
    [
      [
        rename('{output/lines/0/sku}'),
        rename('{name}'.repeat(60)),
        rename('{output/vendor}'),
        rename('{output/vendor/name} {fields/n} {{{stem}}}{extension}'),
      ],
      { when: { nameMatches: 'caf*' }, steps: [{ type: 'remove_tag', tag: 'unnamed' }] },
    ],
    { ...ON_RECEIPT, fields: { n: '{name}$&' }, tags: ['unnamed'] },
  );

  expect(planned).toMatchObject({
    name: 'Caf\u00e9 {name}$& {a}.png',
    tags: [],
    outcomes: [['invalid_name', 'invalid_name', 'no_value', 'applied'], ['applied']],
  });
});

test("an older upload's output changes neither a field nor the name", async () => {
  const steps = [copy('total', '/total'), rename('{output/total}')];

  const { outcomes } = await plan([steps], { ...ON_RECEIPT, superseded: true });

  expect(outcomes).toEqual([['superseded', 'superseded']]);
});

test('a job that has planned many large deliveries leaves the later rules to a new one', async () => {
  const steps = Array(20).fill({ type: 'deliver', destinationId: 'x' });
  const output = JSON.stringify('x'.repeat(250_000));

  const planned = await plan([steps, steps, steps], {
    ...ON_RECEIPT,
    output,
    destinations: [{ id: 'x' }],
  });

  expect([planned.deliveries.length, planned.postponed]).toEqual([40, '2']);
});
