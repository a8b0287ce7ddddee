ALTER TABLE mailroom.workspace ADD
  external_id nvarchar(510) COLLATE Latin1_General_100_BIN2 NULL,
  suspended bit NOT NULL DEFAULT 0,
  deleted_at datetime2(3) NULL;
GO

CREATE UNIQUE INDEX workspace_external_id ON mailroom.workspace (external_id)
  WHERE external_id IS NOT NULL;
CREATE INDEX workspace_newest ON mailroom.workspace (created_at, id);
CREATE INDEX api_key_newest ON mailroom.api_key (workspace_id, created_at, id);

-- It takes the place of a purged workspace's row. So the foreign keys prove that nothing of the
-- workspace is left, and refuse whatever a slow request would add later.
CREATE TABLE mailroom.workspace_tombstone (
  id uniqueidentifier NOT NULL CONSTRAINT workspace_tombstone_pkey PRIMARY KEY,
  created_at datetime2(3) NOT NULL,
  deleted_at datetime2(3) NOT NULL,
  purged_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME()
);

CREATE UNIQUE INDEX one_platform_webhook ON mailroom.destination (type) INCLUDE (workspace_id)
  WHERE workspace_id IS NULL;
CREATE INDEX delivery_to_platform_by_status ON mailroom.delivery (status, created_at, id)
  INCLUDE (workspace_id, destination_workspace_id) WHERE destination_workspace_id IS NULL;
GO

-- The platform's scope holds the list of workspaces, its own webhook, and what was sent there.
-- Anyone can enter it, so no view that an app may read shows these rows. A row is the platform's
-- when @owner_id is null.
CREATE FUNCTION mailroom.platform_scope (@workspace_id uniqueidentifier, @owner_id uniqueidentifier)
RETURNS TABLE WITH SCHEMABINDING AS RETURN
SELECT 1 AS visible
WHERE (@owner_id IS NULL
    AND CAST(SESSION_CONTEXT(N'mailroom.background') AS nvarchar(8)) = N'platform')
  OR EXISTS (SELECT 1 FROM mailroom.own_workspace(@workspace_id));
GO

CREATE FUNCTION mailroom.listed_workspace (@id uniqueidentifier)
RETURNS TABLE WITH SCHEMABINDING AS RETURN
SELECT 1 AS visible WHERE EXISTS (SELECT 1 FROM mailroom.platform_scope(@id, NULL));
GO

-- Every workspace's routines deliver to it.
CREATE FUNCTION mailroom.platform_webhook (@workspace_id uniqueidentifier, @id uniqueidentifier)
RETURNS TABLE WITH SCHEMABINDING AS RETURN
SELECT 1 AS visible
WHERE @workspace_id IS NULL
  OR EXISTS (SELECT 1 FROM mailroom.presented_destination(@workspace_id, @id));
GO

ALTER SECURITY POLICY mailroom.tenancy
  ALTER FILTER PREDICATE mailroom.listed_workspace(id) ON mailroom.workspace,
  ALTER FILTER PREDICATE mailroom.platform_webhook(workspace_id, id) ON mailroom.destination,
  ALTER BLOCK PREDICATE mailroom.platform_scope(workspace_id, workspace_id) ON mailroom.destination,
  ALTER FILTER PREDICATE mailroom.platform_scope(workspace_id, destination_workspace_id)
    ON mailroom.delivery;
