-- A row is visible inside its workspace. Crossing workspaces needs the flag, which anyone can set,
-- and the marker role, which only a login can hold. ORIGINAL_LOGIN() is that login even inside a
-- routine.
CREATE FUNCTION mailroom.own_workspace (@workspace_id uniqueidentifier)
RETURNS TABLE WITH SCHEMABINDING AS RETURN
SELECT 1 AS visible
WHERE @workspace_id = CAST(SESSION_CONTEXT(N'mailroom.workspace_id') AS uniqueidentifier)
  OR (CAST(SESSION_CONTEXT(N'mailroom.background') AS nvarchar(3)) = N'on'
    AND IS_ROLEMEMBER(N'mailroom_background', ORIGINAL_LOGIN()) = 1);
GO

-- A key is looked up before its workspace is known. Presenting its hash shows that one row.
CREATE FUNCTION mailroom.presented_key (@workspace_id uniqueidentifier, @key_hash nvarchar(64))
RETURNS TABLE WITH SCHEMABINDING AS RETURN
SELECT 1 AS visible
WHERE @key_hash = CAST(SESSION_CONTEXT(N'mailroom.key_hash') AS nvarchar(64))
  OR EXISTS (SELECT 1 FROM mailroom.own_workspace(@workspace_id));
GO

CREATE SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(id) ON mailroom.workspace,
  ADD BLOCK PREDICATE mailroom.own_workspace(id) ON mailroom.workspace,
  ADD FILTER PREDICATE mailroom.presented_key(workspace_id, key_hash) ON mailroom.api_key,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.api_key,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.document,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.document,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.document_tag,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.document_tag,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.name_word,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.name_word,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.blob,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.blob,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.document_version,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.document_version,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.idempotency_key,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.idempotency_key,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.job,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.job,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.outbox,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.outbox,
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.job_output,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.job_output
WITH (STATE = ON, SCHEMABINDING = ON);
