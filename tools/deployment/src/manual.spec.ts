import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { PROJECTS, at, read } from './fixtures/checkout';

const filesIn = (folder) =>
  readdirSync(at(folder), { withFileTypes: true })
    .filter(({ name }) => !/^\.|^(node_modules|dist)$/.test(name))
    .flatMap((entry) =>
      entry.isDirectory() ? filesIn(join(folder, entry.name)) : [join(folder, entry.name)],
    );
const files = [
  'README.md',
  ...['apps', 'docker', 'docs', 'libs', 'migrations', 'tools'].flatMap(filesIn),
];
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const distinct = (values) => [...new Set(values)].sort();

describe('the settings page', () => {
  const source = files
    .filter((file) => /^(apps|libs|tools\/cli)\/.*\.ts$/.test(file))
    .filter((file) => !/\.spec\.ts$|\/fixtures\/|^libs\/testing\//.test(file))
    .map((file) => read(file))
    .filter((text) => /\bSettings\b|\bsettings\b[.,]|_SETTING\b/.test(text))
    .join('\n');
  const page = read('docs/settings.md');
  const NAME = /`([A-Z][A-Z0-9_]+)`/g;
  const rows = [...page.matchAll(/^\| (`[A-Z].*?) +\|(.*?)\|/gm)].map(([, names, fallback]) => ({
    names: captures(names, NAME),
    fallback: fallback.replace(/[`,]/g, '').trim(),
  }));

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

    expect(distinct([...rows.flatMap(({ names }) => names), ...refused])).toEqual(
      distinct([...spelled, ...unspelled]),
    );
  });

  test('gives each default that the source spells out beside the name', () => {
    const literals = [
      /(?<!optional\()'([A-Z_]+)',\s+(?:\{\s+default: )?([1-9][\d_]*)[,)]/g,
      /settings\.text\('([A-Z_]+)'\) \?\? '([^']+)'/g,
      /(?:choice\(|list\(settings, )'([A-Z_]+)', (?:\[.*?\], |\w+, )?'(\w+)'\)/g,
    ].flatMap((pattern) => [...source.matchAll(pattern)]);
    const inSource = Object.fromEntries(
      literals.map(([, name, value]) => [name, value.replace(/(?<=\d)_/g, '')]),
    );
    const onPage = rows
      .flatMap(({ names, fallback }) => names.map((name) => [name, fallback]))
      .filter(([name]) => name in inSource);

    expect(literals.length).toBeGreaterThan(30);
    expect(onPage).toEqual(onPage.map(([name]) => [name, inSource[name]]));
  });
});

test('the commands page has exactly the commands of `mailroom`', () => {
  const declared = files
    .filter((file) => /^tools\/cli\/src\/commands\/[\w-]+\.ts$/.test(file))
    .flatMap((file) => {
      const text = read(file);
      // A file's subcommands hang from one group, which has the file's name.
      const inGroup = captures(text, /Command\(\s*(?!program)\w+,\s+'([\w-]+)/g);
      const fromTable = captures(text, /^ {2}\[\s*'([\w-]+)/gm);
      return inGroup.length > 0
        ? [...inGroup, ...fromTable].map((name) => `${basename(file, '.ts')} ${name}`)
        : captures(text, /(?:\.command\(|Command\(\s*program,\s+)'([\w-]+)/g);
    });
  const page = read('docs/reference/commands.md');
  const table = /^\| Command .*?\n\n/ms.exec(page)[0].replace(/ \| .*/g, '');
  const listed = [
    ...captures(page, /^## ([a-z]+)$/gm),
    ...captures(table, /`([a-z][a-z-]*(?: [a-z]+)?)/g),
  ];

  expect(distinct(listed)).toEqual(distinct(declared));
});

test('every option of `mailroom` is in the manual', () => {
  const found = (pattern, folder) =>
    files.filter((file) => folder.test(file)).flatMap((file) => captures(read(file), pattern));
  const options = found(/[oO]ption\(\s*'(--[a-z-]+)/g, /^tools\/cli\/src\/.*(?<!\.spec)\.ts$/);
  const documented = found(/(--[a-z-]+)/g, /^docs\/.*\.md$/);

  expect(options.length).toBeGreaterThan(20);
  expect(options.filter((option) => !documented.includes(option))).toEqual([]);
});

test('every relative link and anchor in Markdown leads somewhere', () => {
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
  const links = files
    .filter((file) => file.endsWith('.md'))
    .flatMap((page) =>
      captures(prose(page), /\]\((?!https?:)([^)\s]+)\)/g).map((link) => [page, link]),
    );

  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(([page, link]) => !leadsSomewhere(page, link))).toEqual([]);
});

test('every app, lib and tool has a README', () => {
  expect(PROJECTS.filter((project) => !files.includes(`${project}/README.md`))).toEqual([]);
});
