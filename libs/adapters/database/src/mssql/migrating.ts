import { ConfigurationError } from '@mailroom/runtime';
import { SCHEMA, type Migrating } from '../dialect';
import { withEarlierErrors } from './faults';

const LOCK = `
  DECLARE @result int;
  EXEC @result = sys.sp_getapplock @Resource = N'mailroom.schema', @LockMode = 'Exclusive',
    @LockOwner = 'Transaction', @LockTimeout = -1;
  IF @result < 0 THROW 50000, 'The migration lock could not be taken.', 1;`;

// Engine edition 5 is Azure SQL Database, where every database takes contained users. The policies
// find a caller's roles by its login's name, and dbo can be in no role, so the owner cannot be sa.
// They also read SESSION_CONTEXT, which can give wrong results in a parallel plan.
const FLAWS = `
  SELECT f.flaw FROM sys.databases d CROSS APPLY (VALUES
    (N'Its compatibility level is below 150 (SQL Server 2019).',
      IIF(d.compatibility_level < 150, 1, 0)),
    (N'It does not have READ_COMMITTED_SNAPSHOT ON.', IIF(d.is_read_committed_snapshot_on = 0, 1, 0)),
    (N'It does not have CONTAINMENT = PARTIAL.',
      IIF(d.containment = 0 AND CAST(SERVERPROPERTY('EngineEdition') AS int) <> 5, 1, 0)),
    (N'It does not have the scoped configuration MAXDOP = 1.',
      (SELECT IIF(CAST(c.value AS int) = 1, 0, 1) FROM sys.database_scoped_configurations c
        WHERE c.name = N'MAXDOP')),
    (N'The login is not a user of the same name with the role db_owner.',
      IIF(IS_ROLEMEMBER(N'db_owner') = 1
        AND USER_NAME() COLLATE DATABASE_DEFAULT = ORIGINAL_LOGIN() COLLATE DATABASE_DEFAULT, 0, 1))
  ) AS f (flaw, present)
  WHERE d.name = DB_NAME() AND f.present = 1`;

const LEDGER = `
  IF OBJECT_ID(N'${SCHEMA}.schema_script') IS NULL
    CREATE TABLE ${SCHEMA}.schema_script (
      name nvarchar(128) NOT NULL CONSTRAINT schema_script_pkey PRIMARY KEY,
      type nvarchar(16) NOT NULL,
      checksum nvarchar(64) NOT NULL,
      grantees nvarchar(1000) NOT NULL,
      applied_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME()
    );`;

const DROP = `
  DECLARE @statements nvarchar(max) = (
    SELECT STRING_AGG(CAST(CONCAT(N'DROP ',
      CASE o.type WHEN 'V' THEN N'VIEW' WHEN 'P' THEN N'PROCEDURE' ELSE N'FUNCTION' END,
      N' ${SCHEMA}.', QUOTENAME(o.name), N';') AS nvarchar(max)), N' ')
    FROM sys.objects o
    WHERE o.schema_id = SCHEMA_ID(N'${SCHEMA}') AND o.type IN ('V', 'P', 'FN', 'IF', 'TF')
      AND o.name COLLATE DATABASE_DEFAULT IN (SELECT value COLLATE DATABASE_DEFAULT FROM OPENJSON(@0)));
  IF @statements IS NOT NULL EXEC sys.sp_executesql @statements;
  DELETE FROM ${SCHEMA}.schema_script
  WHERE name IN (SELECT value COLLATE DATABASE_DEFAULT FROM OPENJSON(@0));`;

const RECORD = `
  DELETE FROM ${SCHEMA}.schema_script WHERE name = @1;
  INSERT INTO ${SCHEMA}.schema_script (type, name, checksum, grantees) VALUES (@0, @1, @2, @3);`;

export const migrating: Migrating = {
  async lock(query) {
    await query(LOCK);
  },

  async prepare(query) {
    const flaws = await query<{ flaw: string }>(FLAWS);
    if (flaws.length > 0) {
      throw new ConfigurationError(
        `This database is not ready for Mailroom. ${flaws.map(({ flaw }) => flaw).join(' ')} ` +
          'docs/reference/sql-server.md has the statements that prepare it and its owner.',
      );
    }
    // Named, since its routines run as whoever owns the schema.
    await query(`
      DECLARE @statement nvarchar(400) =
        N'CREATE SCHEMA ${SCHEMA} AUTHORIZATION ' + QUOTENAME(USER_NAME());
      IF SCHEMA_ID(N'${SCHEMA}') IS NULL EXEC sys.sp_executesql @statement;`);
    await query(LEDGER);
  },

  async run(query, script) {
    // GO is a word of sqlcmd's, not of the server's.
    for (const batch of script.split(/^GO$/m).filter((text) => text.trim() !== '')) {
      await query(batch).catch((error: unknown) => {
        throw withEarlierErrors(error);
      });
    }
  },

  async drop(query, names) {
    await query(DROP, [JSON.stringify(names)]);
  },

  async record(query, row) {
    await query(RECORD, row);
  },
};
