import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { load } from 'js-yaml';
import { PROJECTS, at, read } from './fixtures/checkout';
import { describeWith } from './fixtures/describe-with';

const RULES = 'docker/prometheus/alerts.yaml';
const RULE_TESTS = 'docker/prometheus/alerts.test.yaml';

const rules = load(read(RULES)).groups.flatMap((group) => group.rules);
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const distinct = (names) => [...new Set(names)].sort();

const sources = PROJECTS.filter((folder) => !folder.startsWith('tools/')).flatMap((folder) =>
  readdirSync(at(folder, 'src'), { recursive: true })
    .filter((file) => file.endsWith('.ts') && !/\.spec\.ts$|\bfixtures\//.test(file))
    .map((file) => read(folder, 'src', file)),
);

// A metric is declared as its name and then a sentence of help, in a call or in a table's row.
const DECLARATION = /(\.counter\(|\.gauge\(|\.seconds\(|\[)\s*'([a-z_]+)',\s*['"][A-Z0-9]/g;
const declared = sources
  .filter((source) => /\.(counter|gauge|seconds)\(/.test(source))
  .flatMap((source) => [...source.matchAll(DECLARATION)])
  .map(([, call, name]) =>
    call === '.seconds('
      ? { name: `mailroom_${name}_seconds`, suffixes: ['_bucket', '_count', '_sum'] }
      : { name: `mailroom_${name}`, suffixes: [''] },
  );

test('every metric that a rule names is one that an app serves', () => {
  const served = declared.flatMap(({ name, suffixes }) => suffixes.map((end) => name + end));
  const named = rules.flatMap(({ expr }) => captures(expr, /(mailroom_\w+)/g));
  expect(served).toEqual(expect.arrayContaining(distinct(named)));
});

test('the docs list exactly the metrics that the apps serve', () => {
  const listed = captures(read('docs/reference/monitoring.md'), /^\| `(mailroom_\w+)`/gm);
  expect(listed.sort()).toEqual(distinct(declared.map(({ name }) => name)));
});

test('every alert has its entry in the runbook, its row in the docs and a unit test', () => {
  const alerts = rules.map(({ alert }) => alert);
  expect(captures(read('docs/reference/runbook.md'), /^## (Mailroom\w+)$/gm)).toEqual(alerts);
  expect(
    captures(read('docs/reference/monitoring.md'), /^\| (\[Mailroom\w+\]\S+ +\| \w+)/gm).map(
      (row) => row.replace(/ +/g, ' '),
    ),
  ).toEqual(
    rules.map(
      ({ alert, labels }) => `[${alert}](runbook.md#${alert.toLowerCase()}) | ${labels.severity}`,
    ),
  );
  const fired = load(read(RULE_TESTS))
    .tests.flatMap((unit) => unit.alert_rule_test)
    .filter((moment) => moment.exp_alerts.length > 0);
  expect(distinct(fired.map(({ alertname }) => alertname))).toEqual(distinct(alerts));
});

describeWith('promtool', 'the alert rules', (promtool) => {
  test.each([
    ['are valid', ['check', 'rules', RULES]],
    ['fire when they should, and only then', ['test', 'rules', RULE_TESTS]],
  ])('%s', (_, args) => {
    const { status, stderr } = spawnSync(promtool, args, { cwd: at(), encoding: 'utf8' });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  });
});
