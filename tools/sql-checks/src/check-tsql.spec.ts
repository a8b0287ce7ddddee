import { batchesOf, checkTsql } from './check-tsql';
import { describeParsed, parser } from './fixtures/with-parser';

const SCHEMA = `
CREATE ROLE app;
CREATE TABLE mailroom.box (
  id uniqueidentifier NOT NULL CONSTRAINT box_pkey PRIMARY KEY,
  name nvarchar(20) NOT NULL,
  state nvarchar(8) NOT NULL DEFAULT 'open' CONSTRAINT box_state CHECK (state IN ('open', 'shut')),
  full_up bit NULL,
  made_at datetime2(3) NULL);
CREATE TABLE mailroom.item (
  id int IDENTITY PRIMARY KEY, box_id uniqueidentifier NULL REFERENCES mailroom.box (id), size int);
GO
CREATE TRIGGER mailroom.guard ON mailroom.box AFTER UPDATE AS
IF UPDATE(name) AND EXISTS (SELECT 1 FROM inserted i JOIN deleted d ON d.id = i.id) THROW 50000, 'No.', 1;
GO
CREATE VIEW mailroom.open_box AS SELECT id, name AS label FROM mailroom.box;
GO
CREATE FUNCTION mailroom.twice (@n int) RETURNS int AS BEGIN RETURN @n * 2; END;
GO
CREATE PROCEDURE mailroom.weigh @p_id int, @p_size int OUTPUT, @p_unit int = 1 AS SET @p_size = 1;
`;

const internal = (body) => `CREATE PROCEDURE mailroom.p AS BEGIN ${body} END;`;
const granted = (body, options = 'WITH EXECUTE AS OWNER', set = 'SET NOCOUNT, XACT_ABORT ON;') =>
  `CREATE PROCEDURE mailroom.p ${options} AS BEGIN ${set} ${body} END;\nGO\nGRANT EXECUTE ON mailroom.p TO app;`;

// prettier-ignore
const MISTAKES = {
  grammar: [
    ['SELECT id FROM mailroom.box LIMIT 1;', 'Incorrect syntax'],
    ['SELECT 1 WHERE 1 IS DISTINCT FROM 2;', /Incorrect syntax|came with SQL Server 2022/],
    [`SELECT JSON_OBJECT('a': 1);`, /Incorrect syntax|JSON_OBJECT is not/],
    [`SELECT 'a' || 'b';`, /Incorrect syntax|Use \+/],
    ['DECLARE @n int; EXEC mailroom.weigh 1 + 1, @n OUTPUT;', 'Incorrect syntax'],
    ['SELECT 1; CREATE VIEW mailroom.v AS SELECT 1 AS a;', /Incorrect syntax|alone in its batch/],
    ['SELECT 1; CREATE OR ALTER PROCEDURE mailroom.p AS RETURN;', /Incorrect syntax|alone in its batch/],
    ['SELECT 1;\ngo\nSELECT 2;', 'GO must be in capitals'],
    ['BEGIN TRY PRINT 1; END TRY BEGIN CATCH ROLLBACK TRANSACTION THROW; END CATCH;', 'Put ; before THROW'],
    [`THROW 403, 'No.', 1;`, '50000 or more'],
    [`WAITFOR DELAY '00:01';`, 'cannot follow a WaitForStatement'],
  ],
  variables: [
    ['SELECT @n;', '@n is not declared'],
    ['DECLARE @n int;\nGO\nSET @n = 1;', '@n is not declared'],
    ['DECLARE @a int = 1, @b int = @a;', '@a is not declared'],
    ['IF 1 = 1 DECLARE @n int; ELSE DECLARE @N int;', '@N is declared twice'],
    ['DECLARE @t TABLE (a int); SELECT @t;', '@t is a table'],
    ['DECLARE @t int; SELECT 1 FROM @t;', 'not declared as a table'],
    ['DECLARE @n int; SELECT @n = 1, 2;', 'either sets variables or returns columns'],
    ['DECLARE @n int; DECLARE c CURSOR FOR SELECT 1, 2; FETCH c INTO @n;', 'a variable for each'],
    ['SELECT @@ROWCUONT;', '@@ROWCUONT is unknown'],
  ],
  types: [
    ['DECLARE @id uuid;', 'The type uuid is unknown'],
    ['SELECT CAST(1 AS timestamp);', 'The type timestamp is unknown'],
    ['DECLARE @s nvarchar;', 'nvarchar needs a length'],
    ['SELECT CAST(1 AS varchar);', 'varchar needs a length'],
    ['DECLARE @s nvarchar(4001);', 'over 8,000 bytes'],
    [`DECLARE @s nvarchar(4) = 'claimed';`, 'does not fit in nvarchar(4)'],
    ['SELECT 1 FROM mailroom.box WHERE id = 1;', 'do not convert'],
    ['SELECT made_at + 1 FROM mailroom.box;', 'Use DATEADD'],
    [`DECLARE @id uniqueidentifier = SESSION_CONTEXT(N'id');`, 'sql_variant needs a CAST'],
    [`SELECT 1 FROM mailroom.box WHERE state IN ('open', 'shot');`, `'shot' is not among`],
    [`UPDATE mailroom.box SET state = 'closed';`, `'closed' is not among`],
  ],
  functions: [
    ['SELECT GREATEST(1, 2);', 'GREATEST is not among'],
    ['SELECT now();', 'NOW is not among'],
    [`SELECT LTRIM('a', 'b');`, 'does not take 2 arguments'],
    ['SELECT DATEADD(seconds, 1, SYSUTCDATETIME());', 'DATEADD starts with one of'],
    ['SELECT mailroom.thrice(1);', 'no scalar function mailroom.thrice'],
    ['SELECT mailroom.twice(1, 2);', 'takes 1 arguments'],
    ['SELECT 1 FROM GENERATE_SERIES(1, 2);', 'no table function GENERATE_SERIES'],
    [`SELECT 1 FROM STRING_SPLIT('a', ',', 1);`, 'STRING_SPLIT takes 2'],
    ['SELECT MAX(full_up) FROM mailroom.box;', 'cannot take a bit'],
    ['SELECT MAX((SELECT 1)) FROM mailroom.box;', 'cannot take a subquery'],
    ['SELECT NEXT VALUE FOR mailroom.counter;', 'no sequence'],
  ],
  queries: [
    ['SELECT 1 FROM mailroom.boxes;', 'no table or view mailroom.boxes'],
    ['SELECT 1 FROM box;', 'needs its schema'],
    ['SELECT nmae FROM mailroom.box;', 'has a column nmae'],
    ['SELECT 1 FROM mailroom.box WHERE full_up = true;', 'has a column true'],
    ['SELECT v.name FROM mailroom.open_box v;', 'open_box has no column name'],
    ['SELECT box.id FROM mailroom.box b;', 'is called box'],
    ['SELECT id FROM mailroom.box, mailroom.item;', 'id is ambiguous'],
    ['SELECT 1 FROM mailroom.box, mailroom.box;', 'Two tables here'],
    ['SELECT d.name FROM (SELECT id FROM mailroom.box) d;', 'd has no column name'],
    ['SELECT 1 FROM mailroom.box b JOIN (SELECT b.id) d ON 1 = 1;', 'is called b'],
    ['SELECT a.y FROM mailroom.box b CROSS APPLY (SELECT b.id AS x) a;', 'a has no column y'],
    ['WITH c (x) AS (SELECT id FROM mailroom.box) SELECT id FROM c;', 'has a column id'],
    ['WITH c AS (SELECT 1 AS x) SELECT x FROM c; SELECT x FROM c;', 'no table or view c'],
    [`SELECT j.value FROM OPENJSON('[]') WITH (a int) j;`, 'j has no column value'],
    [`SELECT 1 FROM OPENJSON('[]') WITH (a nvarchar(9) AS JSON) j;`, /nvarchar\(max\)/i],
    ['DECLARE @t TABLE (a int); SELECT b FROM @t;', 'has a column b'],
    ['SELECT nmae FROM sys.objects;', 'has a column nmae'],
    ['SELECT size AS s FROM mailroom.item WHERE s = 1;', 'has a column s'],
    ['SELECT size AS s FROM mailroom.item ORDER BY s + 1;', 'has a column s'],
    ['SELECT size, COUNT(*) FROM mailroom.item GROUP BY box_id;', 'size is neither aggregated'],
    ['SELECT 1 FROM mailroom.item WHERE COUNT(*) > 1;', 'belongs in HAVING'],
    ['SELECT 1 UNION SELECT 1, 2;', 'different numbers of columns'],
    ['SELECT 1 FROM (VALUES (1), (1, 2)) v (a);', 'different numbers of values'],
    ['SELECT 1 FROM (VALUES (1)) v (a, b);', 'names 2 columns'],
    ['SELECT 1 WHERE 1 IN (SELECT 1, 2);', 'may have one column'],
    ['SELECT 1 FROM (SELECT 1) d;', 'needs a name of its own'],
    ['SELECT 1 FOR JSON PATH;', 'FOR JSON needs a name'],
    ['SELECT 1 FROM (SELECT id FROM mailroom.box ORDER BY id) d;', 'ORDER BY'],
    ['SELECT 1 FROM mailroom.box WITH (INDEX (box_key));', 'no index box_key'],
    ['SELECT 1 FROM mailroom.box WITH (UPDLOCK, READPAST);', 'READPAST needs READCOMMITTEDLOCK'],
    ['DELETE FROM mailroom.box WITH (READPAST);', 'READPAST needs READCOMMITTEDLOCK'],
    ['CREATE INDEX i ON mailroom.box (name); SELECT 1 FROM mailroom.box WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK);', 'FORCESEEK, INDEX (box_pkey)'],
  ],
  writes: [
    ['INSERT INTO mailroom.box (id, name) VALUES (NEWID());', '2 columns get 1 values'],
    ['INSERT INTO mailroom.item (size) SELECT 1, 2;', '1 columns get 2 values'],
    ['INSERT INTO mailroom.box (id) VALUES (NEWID());', 'box.name is left out'],
    ['INSERT INTO mailroom.item (id) VALUES (1);', 'generated by the server'],
    ['INSERT INTO mailroom.item (box_id) SELECT 1;', 'do not convert'],
    ['UPDATE mailroom.box SET size = 1;', 'box has no column size'],
    ['UPDATE mailroom.box SET name = NULL;', 'name is NOT NULL'],
    ['UPDATE mailroom.item SET size = 1, size = 2;', 'written twice'],
    ['UPDATE mailroom.box SET full_up = 1 OUTPUT inserted.id;', 'OUTPUT needs INTO'],
    ['DELETE FROM mailroom.item OUTPUT inserted.id;', 'is called inserted'],
    ['DECLARE @t TABLE (a int); DELETE FROM mailroom.item OUTPUT deleted.id, deleted.size INTO @t;', '1 columns get 2'],
    ['MERGE mailroom.item t USING (SELECT 1 AS n) s ON t.id = s.n WHEN NOT MATCHED THEN INSERT (size) VALUES (t.size);', 'is called t'],
    ['CREATE TRIGGER mailroom.t ON mailroom.item AFTER INSERT AS IF EXISTS (SELECT name FROM inserted) RETURN;', 'has a column name'],
    ['CREATE TRIGGER mailroom.t ON mailroom.item AFTER UPDATE AS IF UPDATE(name) RETURN;', 'has no column name'],
  ],
  calls: [
    ['EXEC mailroom.wiegh;', 'no procedure mailroom.wiegh'],
    ['EXEC mailroom.weigh 1;', 'called without @p_size'],
    ['DECLARE @n int; EXEC mailroom.weigh 1, @n;', 'needs OUTPUT'],
    ['DECLARE @n int; EXEC mailroom.weigh @n OUTPUT, @n OUTPUT;', 'is not OUTPUT'],
    ['DECLARE @n int; EXEC mailroom.weigh 1, @n OUTPUT, 1, 1;', 'no parameter number 4'],
    ['DECLARE @n int; EXEC mailroom.weigh 1, @n OUTPUT, @p_units = 1;', 'no parameter @p_units'],
    ['DECLARE @n int; EXEC mailroom.weigh 1, @n OUTPUT, @p_id = 1;', 'passed twice'],
    ['DECLARE @n int, @id uniqueidentifier; EXEC mailroom.weigh @id, @n OUTPUT;', 'do not convert'],
    ['DECLARE @n int; EXEC mailroom.weigh size, @n OUTPUT;', 'would pass size as a string'],
    [`EXEC sys.sp_set_session_context N'key';`, 'called without @value'],
    [`EXEC ('SELECT nmae FROM mailroom.box');`, 'in dynamic SQL: No table in scope has a column nmae'],
    [`DECLARE @s nvarchar(99) = N'ALTER ROLE app ADD ' + QUOTENAME(N'a'); EXEC sys.sp_executesql @s;`, 'in dynamic SQL: Incorrect syntax'],
    [`EXEC sys.sp_executesql N'SELECT @b', N'@a int', 1;`, '@b is not declared'],
    [`EXEC sys.sp_executesql 'SELECT 1';`, `takes N'…'`],
  ],
  schema: [
    ['CREATE TABLE mailroom.box (a int);', 'exists already'],
    ['CREATE TABLE crate (a int);', 'must be in the schema'],
    ['CREATE ROLE app;', 'exists already'],
    ['ALTER TABLE mailroom.item ADD size int;', 'has size already'],
    ['ALTER TABLE mailroom.item ADD n int; UPDATE mailroom.item SET n = 1;', 'added in this batch'],
    ['ALTER TABLE mailroom.item ADD n int NOT NULL;', 'needs a default'],
    ['ALTER TABLE mailroom.item DROP COLUMN box_id;', 'uses box_id. Drop it first'],
    ['ALTER TABLE mailroom.box ALTER COLUMN id int NOT NULL;', 'box_pkey uses id'],
    ['ALTER TABLE mailroom.box DROP CONSTRAINT nothing;', 'no constraint or index nothing'],
    [`${internal('DELETE FROM mailroom.item WHERE size = 1;')}\nGO\nALTER TABLE mailroom.item DROP COLUMN size;`, 'has a column size'],
    ['DROP TABLE mailroom.box;', 'still points at'],
    ['DROP PROCEDURE mailroom.nothing;', 'no object mailroom.nothing'],
    ['CREATE VIEW mailroom.v AS SELECT a FROM mailroom.later;\nGO\nCREATE TABLE mailroom.later (a int);', 'at this point'],
    ['CREATE TABLE mailroom.t (a int CONSTRAINT box_pkey PRIMARY KEY);', 'box_pkey is taken'],
    ['CREATE TABLE mailroom.t (a int, b int CHECK (b > a));', 'cannot name another column'],
    ['CREATE INDEX i ON mailroom.item (weight);', 'has no column weight'],
    ['CREATE CLUSTERED INDEX i ON mailroom.item (size);', 'clustered already'],
    ['CREATE TABLE mailroom.t (a nvarchar(451) PRIMARY KEY);', '902 bytes, and the limit is 900'],
    ['CREATE TABLE mailroom.t (a nvarchar(851), INDEX i (a));', '1702 bytes, and the limit is 1700'],
    ['CREATE TABLE mailroom.t (a nvarchar(max), INDEX i (a));', 'has a max column'],
    ['CREATE UNIQUE INDEX i ON mailroom.item (size);', 'would count as equal'],
    ['CREATE TABLE mailroom.t (a int REFERENCES mailroom.box (id));', 'is (int), and its target (uniqueidentifier)'],
    ['CREATE TABLE mailroom.t (a nvarchar(20) REFERENCES mailroom.box (name));', 'no unique key (name)'],
    ['GRANT SELECT ON mailroom.open_box TO ap;', 'no role ap'],
    ['GRANT SELECT ON mailroom.box TO app;', 'No role may have SELECT on a table'],
    ['GRANT EXECUTE ON mailroom.nothing TO app;', 'no object mailroom.nothing'],
    ['CREATE SECURITY POLICY mailroom.s ADD FILTER PREDICATE mailroom.f(id) ON mailroom.box;', 'no table function mailroom.f'],
  ],
  procedures: [
    [granted('', ''), 'needs WITH EXECUTE AS OWNER'],
    [granted('', undefined, 'SET NOCOUNT ON;'), 'must begin with SET NOCOUNT, XACT_ABORT ON'],
    [granted('IF 1 = 0 SELECT 1 AS a; ELSE SELECT 1 AS b;'), 'result columns differ'],
    [granted('SELECT 1;'), 'result column needs a name'],
    [internal('SELECT 1 AS a;'), 'must send no result set'],
    [internal('DELETE FROM mailroom.item OUTPUT deleted.id;'), 'must send no result set'],
    [granted('BEGIN TRAN; IF 1 = 0 RETURN; COMMIT;'), 'RETURN leaves a transaction open'],
    [granted('BEGIN TRAN; IF 1 = 0 COMMIT;'), 'reaches the end with its transaction open'],
    [granted('WHILE 1 = 1 BEGIN BEGIN TRAN; IF 1 = 0 BREAK; COMMIT; END;'), 'transaction open'],
    [granted('BEGIN TRY BEGIN TRAN; COMMIT; END TRY BEGIN CATCH PRINT 1; END CATCH;'), 'transaction open'],
    [granted('IF 1 = 0 BEGIN TRAN; COMMIT;'), 'COMMIT with no transaction'],
  ],
};

// prettier-ignore
const SOUND = [
  'SELECT id FROM mailroom.box b WHERE EXISTS (SELECT id FROM mailroom.item WHERE box_id = b.id AND name = name);',
  'WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9) SELECT i AS j FROM n ORDER BY j;',
  'SELECT box_id, SUM(size), COUNT(*) OVER () FROM mailroom.item GROUP BY box_id HAVING MAX(id) > 1;',
  `SELECT j.[key], s.value FROM OPENJSON('[]') j CROSS APPLY STRING_SPLIT(j.value, ',') s;`,
  'DECLARE @t TABLE (a int); UPDATE b SET full_up = 1 OUTPUT i.size INTO @t FROM mailroom.box b JOIN mailroom.item i ON i.box_id = b.id;',
  'MERGE mailroom.item t USING (SELECT 1 AS size) s ON t.id = s.size WHEN MATCHED THEN UPDATE SET size = s.size WHEN NOT MATCHED THEN INSERT (size) VALUES (size);',
  'ALTER TABLE mailroom.item ADD n int NOT NULL DEFAULT 0 CHECK (n >= 0);\nGO\nUPDATE mailroom.item SET n = 1;',
  `ALTER TABLE mailroom.box DROP CONSTRAINT box_state; ALTER TABLE mailroom.box ADD CONSTRAINT box_state CHECK (state IN ('open', 'lost')); UPDATE mailroom.box SET state = 'lost';`,
  'ALTER TABLE mailroom.box ALTER COLUMN state nvarchar(16) NOT NULL;',
  'CREATE UNIQUE INDEX i ON mailroom.item (size) WHERE size IS NOT NULL; DROP INDEX i ON mailroom.item;',
  'CREATE TABLE #t (a int); INSERT INTO #t VALUES (1); SELECT a INTO #u FROM #t; SELECT a FROM #u; DROP TABLE #t;',
  `EXEC sys.sp_executesql N'SELECT @a', N'@a int OUTPUT', 1;`,
  `${internal('EXEC mailroom.later;')}\nGO\nCREATE PROCEDURE mailroom.later AS RETURN;`,
  granted('BEGIN TRY BEGIN TRAN; COMMIT; END TRY BEGIN CATCH IF @@TRANCOUNT > 0 ROLLBACK; END CATCH;'),
  granted(`BEGIN TRAN; IF 1 = 0 THROW 50000, 'No.', 1; IF 1 = 0 BEGIN COMMIT; RETURN; END; COMMIT;`),
];

function problemsIn(sql) {
  const sources = [
    { path: 'schema.sql', sql: SCHEMA },
    { path: 'planted.sql', sql },
  ];
  return checkTsql(parser, sources).problems;
}

describeParsed('the walk', () => {
  beforeAll(() => {
    const mistakes = Object.values(MISTAKES).flatMap((cases) => cases.map(([sql]) => sql));
    parser.preload([SCHEMA, ...SOUND, ...mistakes].flatMap(batchesOf));
  });

  describe.each(Object.entries(MISTAKES))('of %s', (_area, cases) => {
    test.each(cases)('refuses %s', (sql, cause) => {
      expect(problemsIn(sql).join('\n')).toMatch(cause);
    });
  });

  test.each(SOUND)('accepts %s', (sql) => {
    expect(problemsIn(sql)).toEqual([]);
  });

  test('gives the line in the file, whichever batch holds the mistake', () => {
    expect(problemsIn('SELECT 1;\nGO\n\nSELECT 1,\n  @n;\nGO\nSELECT FROM;')).toEqual([
      'planted.sql:5: @n is not declared.',
      expect.stringMatching(/^planted.sql:7: Incorrect syntax/),
    ]);
  });
});
