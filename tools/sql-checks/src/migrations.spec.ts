import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROUTINES } from '@mailroom/conformance';
import { Database, defineRoutine, defineView, migrate } from '@mailroom/database';
import { installationRoot, startPostgres } from '@mailroom/local-services';
import { MIGRATIONS } from '@mailroom/testing';
import { checkTsql } from './check-tsql';
import { describeParsed, parser, sayIfNotParsed } from './fixtures/with-parser';
import { generatedSql } from './generated';
import { migrationFiles } from './migration-files';
import { compareCallers, compareDialects, compareFiles, vocabularyOf } from './parity/compare';
import { mssqlTraits } from './parity/mssql-traits';
import { postgresTraits } from './parity/postgres-traits';
import { compareWords } from './parity/words';
import { checkServerTraps } from './server-traps';
import { VIEWS, VIEW_READS } from './view-reads';

const CALLED = ROUTINES.map(({ name }) => `mailroom.${name}`);

sayIfNotParsed();

let mssqlFiles, postgresFiles, generated, postgres;
beforeAll(async () => {
  mssqlFiles = await migrationFiles('mssql');
  postgresFiles = await migrationFiles('postgres');
  generated = await generatedSql();
  postgres = await migratedPostgres();
});

async function migratedPostgres() {
  const locate = (name) => {
    const creates = new RegExp(`CREATE [A-Z ]+ ${name}\\b`);
    const file = postgresFiles.find(({ sql }) => creates.test(sql));
    return file ? `${file.path}:${file.sql.split(creates)[0].split('\n').length}` : name;
  };
  const directory = mkdtempSync(join(tmpdir(), 'mailroom-parity-'));
  const server = await startPostgres({ directory, durable: false });
  let owner;
  try {
    owner = await Database.connect(server.ownerUrl);
    await migrate(owner, MIGRATIONS);
    return await postgresTraits(owner.query, CALLED, locate);
  } finally {
    await owner?.close();
    await server.stop();
    rmSync(directory, { recursive: true });
  }
}

/** As lines of text, which Jest prints without escapes. */
const expectNone = (problems) => expect(problems.join('\n')).toBe('');

const everything = (files = mssqlFiles) => [...generated.before, ...files, ...generated.after];

function differences(catalog) {
  return [
    ...compareDialects(mssqlTraits(catalog, CALLED), postgres),
    ...compareWords(catalog, postgresFiles, vocabularyOf(ROUTINES, postgres)),
  ];
}

test('each migration file has its twin in the other dialect', () => {
  expectNone(compareFiles([...mssqlFiles, ...postgresFiles]));
});

test('a file with no twin is reported', () => {
  const path = 'migrations/mssql/versions/9999-alone.sql';

  expect(compareFiles([{ path, sql: '' }])).toEqual([
    `${path}: migrations/postgres/versions/9999-alone.sql is missing.`,
  ]);
});

test("TypeScript's descriptions agree with PostgreSQL", () => {
  expectNone(compareCallers(postgres, ROUTINES, VIEWS));
});

function sourceCode() {
  return ['apps', 'libs/adapters', 'libs/domain', 'libs/substrate']
    .map((parent) => join(installationRoot(), parent))
    .flatMap((parent) => readdirSync(parent).map((project) => join(parent, project, 'src')))
    .flatMap((src) => readdirSync(src, { recursive: true }).map((path) => join(src, path)))
    .filter((path) => /(?<!\.spec)\.ts$/.test(path))
    .map((path) => readFileSync(path, 'utf8'));
}

test('every routine that the source describes is in routine-catalog.ts', () => {
  const described = sourceCode().flatMap((file) => [
    ...file.matchAll(/defineRoutine\(\s*'(\w+)'/g),
  ]);

  expect(ROUTINES.map(({ name }) => name).sort()).toEqual(described.map((m) => m[1]).sort());
});

test('every view and view read in the source is in view-reads.ts', () => {
  const code = sourceCode();
  const views = code.flatMap((file) => [...file.matchAll(/defineView\(\s*'(\w+)'/g)]);
  const reads = code
    .flatMap((file) => file.split(/^(?=export )/m))
    .filter((part) => /\bdatabase\.read\(|\b(findRow|listRows)\(/.test(part))
    .map((part) => /(?:function|class|const) (\w+)/.exec(part)[1])
    .filter((name) => !['findRow', 'listRows'].includes(name));

  expect(VIEWS.map(({ options }) => options.name).sort()).toEqual(views.map((m) => m[1]).sort());
  expect(Object.keys(VIEW_READS).sort()).toEqual(reads.sort());
});

describeParsed('the T-SQL', () => {
  let checked;
  beforeAll(() => {
    checked = checkTsql(parser, everything(), CALLED);
  });

  test('has no mistake, in the migrations or in what the code generates', () => {
    expectNone(checked.problems);
  });

  test('falls into no known trap of the server', () => {
    expectNone(checkServerTraps(checked.catalog));
  });

  test("says the same as PostgreSQL's migrations", () => {
    expectNone(differences(checked.catalog));
  });

  test("agrees with TypeScript's descriptions", () => {
    expectNone(compareCallers(mssqlTraits(checked.catalog, CALLED), ROUTINES, VIEWS));
  });

  describe('with a planted difference', () => {
    const renamed = (from, to) => (sql) => sql.replaceAll(from, to);
    const added = (batch) => (sql) => `${sql}\nGO\n${batch}`;
    // A check takes seconds, so differences share one unless they edit the same thing.
    // prettier-ignore
    const ROUNDS = [
      [
        ['0004-jobs', added('CREATE TABLE mailroom.extra (a int)'), 'SQL Server has the table extra'],
        ['0004-jobs', added('ALTER TABLE mailroom.job ADD extra int'), 'SQL Server has the column job.extra'],
        ['0004-jobs', added('ALTER TABLE mailroom.heartbeat DROP COLUMN app'), 'PostgreSQL has the column heartbeat.app'],
        ['0004-jobs', renamed(/'paused',/g, ''), "PostgreSQL has the CHECK word 'paused' in job_kind"],
        ['0002-workspaces', added('ALTER TABLE mailroom.api_key DROP CONSTRAINT api_key_hash'), 'PostgreSQL has the unique key api_key (key_hash)'],
        ['0002-workspaces', added('ALTER TABLE mailroom.api_key DROP CONSTRAINT api_key_workspace'), 'PostgreSQL has the foreign key api_key (workspace_id)'],
        ['0002-workspaces', added('CREATE TRIGGER mailroom.extra ON mailroom.api_key AFTER DELETE AS SET NOCOUNT ON;'), 'trigger on api_key is Delete in SQL Server'],
        ['0005-row-security', added('ALTER SECURITY POLICY mailroom.tenancy DROP BLOCK PREDICATE ON mailroom.job'), 'row security of job is Filter in SQL Server'],
        ['gated_version', renamed('AS etag', 'AS e_tag'), 'PostgreSQL has the column gated_version.etag'],
        ['gated_version', renamed('AS etag', 'AS e_tag'), /^findVersion .*gated_version has no column etag/m],
        ['claim_job', renamed('@p_alone', '@p_solo'), 'SQL Server has the parameter claim_job.p_solo'],
        ['claim_job', renamed('@p_alone', '@p_solo'), /^the call of claim_job .* has no parameter @p_alone/m],
        ['claim_job', renamed('AS attempt', 'AS try'), 'PostgreSQL has the result claim_job.attempt'],
        ['claim_job', renamed('TO mailroom_worker', 'TO mailroom_api'), /grant on claim_job is EXECUTE to mailroom_api.* in SQL Server/],
        ['claim_locked_job', renamed("'run_alone'", "'run_solo'"), "claim_job uses 'run_solo' in SQL Server alone"],
      ],
      [
        ['0004-jobs', added('ALTER TABLE mailroom.heartbeat ALTER COLUMN app int NOT NULL'), 'heartbeat.app is integer NOT NULL in SQL Server, and text NOT NULL'],
        ['claim_job', renamed('@p_alone bit', '@p_alone int'), 'claim_job.p_alone is integer in SQL Server, and boolean'],
        ['claim_job', renamed('@attempt int', '@attempt bigint'), 'result claim_job.attempt is bigint in SQL Server'],
        ['claim_locked_job', renamed("'run_alone'", "'not_now'"), "claim_job uses 'run_alone' in PostgreSQL alone"],
      ],
      [
        ['0004-jobs', added('ALTER TABLE mailroom.heartbeat ALTER COLUMN app nvarchar(64)'), 'heartbeat.app is text in SQL Server, and text NOT NULL'],
        ['claim_job', renamed('mailroom.claim_job', 'mailroom.seize_job'), 'PostgreSQL has the routine claim_job'],
      ],
    ];
    const checkWith = (edits) => {
      const files = mssqlFiles.map(({ path, sql }) => ({
        path,
        sql: edits
          .filter(([name]) => path.endsWith(`/${name}.sql`))
          .reduce((edited, [, edit]) => edit(edited), sql),
      }));
      return checkTsql(parser, everything(files), CALLED);
    };

    describe.each(ROUNDS.map((round) => [round]))('of round %#', (round) => {
      let report;
      beforeAll(() => {
        const { catalog, problems } = checkWith(round);
        report = [...problems, ...differences(catalog)].join('\n');
      });

      test.each(round.map(([name, , cause]) => [name, cause]))(
        'in %s is reported as: %s',
        (_, cause) => {
          expect(report).toMatch(cause);
        },
      );
    });

    test('that is a trap of the server is reported with its cure', () => {
      const { catalog } = checkWith([
        ['set_tags_and_words', renamed('OPTION (LOOP JOIN)', '')],
        ['0036-hosting-breaking', added('DROP INDEX outbox_of_job ON mailroom.outbox')],
        ['backfill_documents', renamed('UPDLOCK', 'XLOCK')],
        ['iso_time', renamed(', 121)', ', 126)')],
      ]);

      const traps = checkServerTraps(catalog).join('\n');

      expect(traps).toMatch(/set_tags_and_words.*Add OPTION \(LOOP JOIN\)/);
      expect(traps).toMatch(/foreign key mailroom.outbox .* needs an index/);
      expect(traps).toMatch(/backfill_documents.*Update the row/);
      expect(traps).toMatch(/iso_time.*drop .000/);
    });

    test('between TypeScript and either dialect is reported', () => {
      const routines = [
        defineRoutine('no_such', {}, {}),
        defineRoutine(
          'begin_effect',
          { jobId: 'text', extra: 'uuid' },
          { held: 'integer', more: 'text' },
        ),
      ];
      const views = [defineView('job_summary', { attempts: 'text', colour: 'text' })];

      for (const dialect of [postgres, mssqlTraits(checked.catalog, CALLED)]) {
        const causes = [
          'TypeScript has the routine no_such',
          'TypeScript has the parameter begin_effect.p_extra',
          `${dialect.name} has the parameter begin_effect.p_workspace_id`,
          'begin_effect.p_job_id is text in TypeScript, and uuid',
          'TypeScript has the result begin_effect.more',
          'begin_effect.held is integer in TypeScript, and boolean',
          'TypeScript has the column job_summary.colour',
          'job_summary.attempts is String in TypeScript, and Number',
        ];
        expect(compareCallers(dialect, routines, views)).toEqual(
          expect.arrayContaining(causes.map((cause) => expect.stringContaining(cause))),
        );
      }
    });
  });
});
