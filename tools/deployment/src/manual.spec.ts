import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PROJECTS, at, read } from './fixtures/checkout';
import { evaluate, numberSettings } from './fixtures/number-settings';

const filesIn = (folder) =>
  readdirSync(at(folder), { withFileTypes: true })
    .filter(({ name }) => !/^\.|^(node_modules|dist)$/.test(name))
    .flatMap((entry) =>
      entry.isDirectory() ? filesIn(join(folder, entry.name)) : [join(folder, entry.name)],
    );
const files = [
  'README.md',
  'CHANGELOG.md',
  ...['apps', 'docker', 'docs', 'libs', 'migrations', 'tools'].flatMap(filesIn),
];
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const distinct = (values) => [...new Set(values)].sort();
const textsOf = (pattern) => files.filter((file) => pattern.test(file)).map((file) => read(file));
const manual = textsOf(/^(README|docs\/.*)\.md$/).join('\n');
const routines = textsOf(/^migrations\/postgres\/routines\//).join('\n');

/** The text under a heading, up to the next one. */
const section = (page, heading) =>
  new RegExp(`^#+ ${heading}$(.*?)(?=^#|(?!.))`, 'ims').exec(page)[1];
/** The cells of every table row that begins with code. */
const rowsOf = (text) =>
  captures(text, /^\| (`.*) \|$/gm).map((row) => row.split('|').map((cell) => cell.trim()));

describe('the settings page', () => {
  const texts = files
    .filter((file) => /^(apps|libs|tools\/cli)\/.*\.ts$/.test(file))
    .filter((file) => !/\.spec\.ts$|\/fixtures\/|^libs\/testing\//.test(file))
    .map((file) => read(file));
  const source = texts
    .filter((text) => /\bSettings\b|\bsettings\b[.,]|_SETTING\b/.test(text))
    .join('\n');
  const page = read('docs/settings.md');
  const NAME = /`([A-Z][A-Z0-9_]+)`/g;
  const rows = rowsOf(page).flatMap(([names, fallback, range]) =>
    captures(names, NAME).map((name) => ({
      name,
      fallback: fallback.replace(/[`,]/g, ''),
      range: /^\d+ (to \d+|or more)$/.exec(range.replaceAll(',', ''))?.[0],
    })),
  );
  const rowOf = (setting) => rows.find(({ name }) => name === setting);
  const numbers = numberSettings(texts);

  test('lists exactly the settings that the source reads', () => {
    // The source builds these names from parts, or leaves them to OpenTelemetry's SDK.
    const unspelled = [
      'DELIVERY_MAX_ATTEMPTS',
      'DELIVERY_BACKOFF_SECONDS',
      'BLOB_NAME_URL',
      'QUEUE_NAME_URL',
      'OTEL_SERVICE_NAME',
      'OTEL_RESOURCE_ATTRIBUTES',
      ...['ENDPOINT', 'TRACES_ENDPOINT', 'HEADERS', 'PROTOCOL', 'TRACES_PROTOCOL'].map(
        (end) => `OTEL_EXPORTER_OTLP_${end}`,
      ),
    ];
    const spelled = [
      ...captures(source, /'([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)'/g),
      ...captures(source, /(?<!exporterSetting\()settings(?:\.(?!get|has)\w+\(|, )'([A-Z]+)'/g),
    ];
    const refused = captures(/^An app refuses to run if.*?\n\n/ms.exec(page)[0], NAME);

    expect(distinct([...rows.map(({ name }) => name), ...refused])).toEqual(
      distinct([...spelled, ...unspelled]),
    );
  });

  test('gives the range of every number', () => {
    const inSource = numbers.map(({ name, min, max }) =>
      max === Number.MAX_SAFE_INTEGER ? `${name} ${min} or more` : `${name} ${min} to ${max}`,
    );
    // The source builds these names from a kind's.
    const onPage = rows.filter(({ name, range }) => range && !name.startsWith('DELIVERY_'));

    expect(distinct(onPage.map(({ name, range }) => `${name} ${range}`))).toEqual(
      distinct(inSource),
    );
  });

  test('gives each default that the source has', () => {
    const words = [
      /settings\.text\('([A-Z_]+)'\) \?\? '([^']+)'/g,
      /(?:choice\(|list\(settings, )'([A-Z_]+)', (?:\[.*?\], |\w+, )?'(\w+)'\)/g,
      /\.flag\('([A-Z_]+)'(?:, (true))?\)/g,
    ].flatMap((pattern) => [...source.matchAll(pattern)]);
    const inSource = [
      ...words.map(([, name, value = 'false']) => [name, value]),
      // A default outside the range stands for "unset".
      ...numbers.filter((one) => one.default >= one.min).map((one) => [one.name, `${one.default}`]),
    ];

    expect(words.length).toBeGreaterThan(10);
    expect(inSource.map(([name]) => [name, rowOf(name).fallback])).toEqual(inSource);
  });

  test('gives what provisioning stores at first, and the schedule of deliveries', () => {
    const { kinds } = JSON.parse(read('apps/automation-worker/manifest.json'));
    const { schedule } = kinds.find(({ kind }) => kind === 'delivery');
    const scope = texts.join('\n');
    const atFirst = {
      JOB_MAX_ATTEMPTS: evaluate('USUAL_ATTEMPTS', scope),
      SAS_LIFETIME_HOURS: evaluate('USUAL_SAS_LIFETIME_MS / HOUR_MS', scope),
      DISPATCH_WINDOW: /coalesce\(p_dispatch_window, (\d+)\)/.exec(routines)[1],
      DELIVERY_MAX_ATTEMPTS: schedule.attempts,
    };

    for (const [name, value] of Object.entries(atFirst)) {
      expect(rowOf(name)).toMatchObject({ name, fallback: `${value}` });
    }
    expect(rowOf('DELIVERY_BACKOFF_SECONDS').range).toBe(`1 to ${schedule.longestWaitSeconds}`);
  });
});

describe('the commands of `mailroom`', () => {
  const { program } = jest.requireActual(at('tools/cli/src/program.ts'));
  const leaves = (parent, path = []) =>
    parent.commands.length > 0
      ? parent.commands.flatMap((command) => leaves(command, [...path, command.name()]))
      : [[path.join(' '), parent.options.map(({ long }) => long)]];
  const declared = Object.fromEntries(leaves(program));
  const OPTION = /(?<![\w-])(--[a-z][a-z-]*)/g;

  test('are on the commands page, each with exactly its options', () => {
    const page = read('docs/reference/commands.md');
    const optionsUnder = (heading) =>
      rowsOf(section(page, heading)).flatMap(([names]) => captures(names, OPTION));
    const operatorCommands = rowsOf(section(page, 'Operator commands')).flatMap(([names, cell]) => {
      const linked = captures(cell, /\(#([\w-]+)\)/g).map((anchor) => anchor.replaceAll('-', ' '));
      const own = [...captures(cell, OPTION), ...linked.flatMap(optionsUnder), '--json'];
      return captures(names, /`([a-z][a-z-]*(?: [a-z]+)?)/g).map((name) => [
        name,
        name === 'roles' ? own : [...own, '--data-dir'],
      ]);
    });
    const listed = [
      ...captures(page, /^## ([a-z]+)$/gm).map((name) => [name, optionsUnder(name)]),
      ...operatorCommands,
    ];
    const lines = (commands) =>
      commands.map(([name, options]) => [name, ...distinct(options)].join(' ')).sort();

    expect(lines(listed)).toEqual(lines(Object.entries(declared)));
  });

  test('exist wherever the manual uses them, with the options that it gives them', () => {
    const uses = captures(manual, /(?:`|^|npx |\$\()mailroom ([a-z][^`\n#|)&]*)/gm);
    const exists = (use) =>
      Object.entries(declared).some(
        ([name, options]) =>
          // A group, such as `mailroom jobs`, may be named alone.
          (`${use} `.startsWith(`${name} `) || name.startsWith(`${use} `)) &&
          captures(use, OPTION).every((option) => [...options, '--help'].includes(option)),
      );

    expect(uses.length).toBeGreaterThan(50);
    expect(uses.filter((use) => !exists(use))).toEqual([]);
  });
});

// apps/api/src/openapi.spec.ts holds that page's tables against the API itself.
describe('the rest of the manual agrees with the API page', () => {
  const page = read('docs/api.md');

  test('on each route', () => {
    const ROUTE = /`([A-Z]+ \/v1\/[^`?\s]*)/g;
    const patterns = rowsOf(page)
      .flatMap(([route]) => captures(route, ROUTE))
      .map((route) => new RegExp(`^${route.replace(/\{\w+\}/g, '[^/]+')}$`));
    const named = distinct(captures(manual, ROUTE));

    expect(patterns.length).toBeGreaterThan(50);
    expect(named.filter((route) => !patterns.some((pattern) => pattern.test(route)))).toEqual([]);
  });

  test("on each problem's status", () => {
    const problems = (text) =>
      [...text.matchAll(/\b([45]\d\d)[\s|]+`(\w+_\w+)`/g)].map(([, ...parts]) => parts.join(' '));

    expect(distinct(problems(manual))).toEqual(distinct(problems(section(page, 'Problems'))));
  });
});

test('the events page has exactly the actions that the routines record', () => {
  const ACTION = /'([a-z_]+\.[a-z_]*)'/g;
  // Jobs and messages have types of the same form. Only `document.deleted` is an action as well.
  const jobTypes = captures(routines, /enqueue_job\([^;']*'[\w-]+', '([\w.]+)'/g);
  const others = ['background_job.needs_attention', 'report.completed', 'request.after_text'];
  const recorded = captures(routines, ACTION)
    .filter((action) => action === 'document.deleted' || !jobTypes.includes(action))
    .filter((action) => !others.includes(action) && !/^mailroom\.|^job\.$/.test(action))
    .map((action) => action.replace(/\.$/, '.KIND'));
  const listed = rowsOf(section(read('docs/reference/events.md'), 'Actions')).flatMap(([actions]) =>
    captures(actions, /`(.*?)`/g),
  );

  expect(distinct(listed)).toEqual(distinct(recorded));
});

describe('links', () => {
  const prose = (file) => read(file).replace(/^ *```.*?^ *```/gms, '');
  const anchors = (file) =>
    captures(prose(file), /^#+ (.*)$/gm).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const leadsSomewhere = (page, link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return existsSync(at(target)) && (!anchor || anchors(target).includes(anchor));
  };

  test('every relative link and anchor in Markdown leads somewhere', () => {
    const links = files
      .filter((file) => file.endsWith('.md'))
      .flatMap((page) =>
        captures(prose(page), /\]\((?!https?:)([^)\s]+)\)/g).map((link) => [page, link]),
      );

    expect(links.length).toBeGreaterThan(100);
    expect(links.filter(([page, link]) => !leadsSomewhere(page, link))).toEqual([]);
  });

  test('every page that the source, a template or a deployment file names exists', () => {
    const texts = textsOf(/(?<!\.spec)\.(tsx?|mjs|sql|json|yaml|conf|template)$|Dockerfile$/);
    const links = distinct(captures(texts.join('\n'), /\b(docs\/[\w/-]+\.md(?:#[\w-]+)?)/g));

    expect(links.length).toBeGreaterThan(5);
    expect(links.filter((link) => !leadsSomewhere('README.md', link))).toEqual([]);
  });
});

test('every app, lib and tool has a README', () => {
  expect(PROJECTS.filter((project) => !files.includes(`${project}/README.md`))).toEqual([]);
});
