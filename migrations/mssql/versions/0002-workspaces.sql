-- Times are UTC. nvarchar counts UTF-16 units, so a column of users' text is twice its limit long.
CREATE TABLE mailroom.workspace (
  id uniqueidentifier NOT NULL CONSTRAINT workspace_pkey PRIMARY KEY,
  name nvarchar(510) NOT NULL,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME()
);

CREATE TABLE mailroom.api_key (
  id uniqueidentifier NOT NULL CONSTRAINT api_key_pkey PRIMARY KEY,
  workspace_id uniqueidentifier NULL
    CONSTRAINT api_key_workspace REFERENCES mailroom.workspace (id),
  role nvarchar(16) NOT NULL
    CONSTRAINT api_key_role_check CHECK (role IN ('admin', 'member', 'platform')),
  key_hash nvarchar(64) NOT NULL CONSTRAINT api_key_hash UNIQUE,
  created_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  revoked_at datetime2(3) NULL,
  CONSTRAINT only_platform_keys_lack_a_workspace
    CHECK (IIF(role = 'platform', 1, 0) = IIF(workspace_id IS NULL, 1, 0))
);
