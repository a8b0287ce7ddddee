ALTER TABLE workspace
  ADD COLUMN external_id varchar(255),
  ADD COLUMN suspended boolean NOT NULL DEFAULT false,
  ADD COLUMN deleted_at timestamptz(3);
CREATE UNIQUE INDEX workspace_external_id ON workspace (external_id) WHERE external_id IS NOT NULL;
CREATE INDEX workspace_newest ON workspace (created_at, id);
CREATE INDEX api_key_newest ON api_key (workspace_id, created_at, id);

-- It takes the place of a purged workspace's row. So the foreign keys prove that nothing of the
-- workspace is left, and refuse whatever a slow request would add later.
CREATE TABLE workspace_tombstone (
  id uuid PRIMARY KEY,
  created_at timestamptz(3) NOT NULL,
  deleted_at timestamptz(3) NOT NULL,
  purged_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE UNIQUE INDEX one_platform_webhook ON destination (type) WHERE workspace_id IS NULL;
CREATE INDEX delivery_to_platform_by_status ON delivery (status, created_at, id)
  WHERE destination_workspace_id IS NULL;

-- The platform's scope holds the list of workspaces, its own webhook, and what was sent there.
-- Anyone can enter it, so no view that an app may read shows these rows.
CREATE POLICY platform_scope ON workspace FOR SELECT
  USING ((SELECT current_setting('mailroom.background', true) = 'platform'));
CREATE POLICY platform_scope ON destination
  USING (workspace_id IS NULL
    AND (SELECT current_setting('mailroom.background', true) = 'platform'));
CREATE POLICY platform_scope ON delivery FOR SELECT
  USING (destination_workspace_id IS NULL
    AND (SELECT current_setting('mailroom.background', true) = 'platform'));

-- Every workspace's routines deliver to it.
CREATE POLICY platform_webhook ON destination FOR SELECT USING (workspace_id IS NULL);

-- Their files make them again, with another signature.
DROP FUNCTION IF EXISTS
  authenticate_key, create_key, create_workspace, find_workspace, list_workspaces, revoke_key;
