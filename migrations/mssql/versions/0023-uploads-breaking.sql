-- An upload that may be writing the blob <workspace_id>/<id>. The API writes only under the lease. The
-- row ends as a blob's or as a discarded blob's, so no stored byte is ever without one.
CREATE TABLE mailroom.upload (
  id uniqueidentifier NOT NULL CONSTRAINT upload_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NOT NULL
    CONSTRAINT upload_workspace REFERENCES mailroom.workspace (id),
  lease_until datetime2(7) NOT NULL
);
CREATE INDEX upload_of_workspace ON mailroom.upload (workspace_id);
CREATE INDEX upload_expiry ON mailroom.upload (lease_until);
GO

ALTER SECURITY POLICY mailroom.tenancy
  ADD FILTER PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.upload,
  ADD BLOCK PREDICATE mailroom.own_workspace(workspace_id) ON mailroom.upload;
