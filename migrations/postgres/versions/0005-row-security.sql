-- A row is visible inside its workspace. Crossing workspaces needs the flag, which anyone can set,
-- and the marker role, which only a login can hold. session_user is that login even inside a
-- routine. Each subquery makes its test run once for a statement, not once for a row.
DO $$
DECLARE
  v_table text;
BEGIN
  FOREACH v_table IN ARRAY ARRAY[
    'workspace', 'api_key', 'document', 'document_tag', 'name_word', 'blob', 'document_version',
    'idempotency_key', 'job', 'outbox', 'job_output'
  ] LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', v_table);
    EXECUTE format($policy$
      CREATE POLICY own_workspace ON %I USING (
        %I = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
        OR (SELECT current_setting('mailroom.background', true) = 'on'
          AND pg_has_role(session_user, 'mailroom_background', 'USAGE')))
      $policy$, v_table, CASE v_table WHEN 'workspace' THEN 'id' ELSE 'workspace_id' END);
  END LOOP;
END $$;

-- A key is looked up before its workspace is known. Presenting its hash shows that one row.
CREATE POLICY presented_key ON api_key FOR SELECT
  USING (key_hash = (SELECT current_setting('mailroom.key_hash', true)));
