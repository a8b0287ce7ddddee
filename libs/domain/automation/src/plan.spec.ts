import { isUuid } from '@mailroom/database';
import { MAX_FIELDS_BYTES, MAX_TAGS } from '@mailroom/documents';
import { planRuns } from './plan';
import { RULE_LIMIT_MS } from './rule';

/** Plans the rules, each given as its steps or as `{ when, steps }`, on a plain document. */
async function plan(rules, { tags = [], fields = {}, text = null, fact, limits, ...more } = {}) {
  const subject = JSON.stringify({
    ...{ name: 'a.png', contentType: 'image/png', classification: 'Internal', scannedAt: null },
    ...{ tags: JSON.stringify(tags), fields: JSON.stringify(fields), text, destinations: null },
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
