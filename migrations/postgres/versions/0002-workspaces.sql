CREATE TABLE workspace (
  id uuid PRIMARY KEY,
  name varchar(255) NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE api_key (
  id uuid PRIMARY KEY,
  workspace_id uuid REFERENCES workspace (id),
  role varchar(16) NOT NULL CHECK (role IN ('admin', 'member', 'platform')),
  key_hash varchar(64) NOT NULL UNIQUE,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  revoked_at timestamptz(3),
  CONSTRAINT only_platform_keys_lack_a_workspace CHECK ((role = 'platform') = (workspace_id IS NULL))
);
