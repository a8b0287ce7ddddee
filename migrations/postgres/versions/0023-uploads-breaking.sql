-- An upload that may be writing the blob <workspace_id>/<id>. The API writes only under the lease. The
-- row ends as a blob's or as a discarded blob's, so no stored byte is ever without one.
CREATE TABLE upload (
  id uuid PRIMARY KEY,
  workspace_id uuid NOT NULL REFERENCES workspace (id),
  lease_until timestamptz NOT NULL
);
CREATE INDEX upload_of_workspace ON upload (workspace_id);
CREATE INDEX upload_expiry ON upload (lease_until);

ALTER TABLE upload ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_workspace ON upload USING (
  workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
  OR (SELECT current_setting('mailroom.background', true) = 'on'
    AND pg_has_role(session_user, 'mailroom_background', 'USAGE')));
