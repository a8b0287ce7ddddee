CREATE ROLE mailroom_reconciler;     -- count what disagrees, across workspaces, and change nothing
CREATE ROLE mailroom_repairer;       -- have a lost wake-up sent again
CREATE ROLE mailroom_pruner;         -- remove finished jobs that have aged out
CREATE ROLE mailroom_orphan_deleter; -- confirm that a blob may be deleted
GO

-- Blobs that a restored database does not know. They are never deleted as orphans. This is no
-- tenant's table, since the restore may have lost the workspace too.
CREATE TABLE mailroom.shielded_blob (
  -- In full, as storage names it: mailroom-uploads.
  container nvarchar(63) NOT NULL,
  name nvarchar(255) COLLATE Latin1_General_100_BIN2 NOT NULL,
  shielded_at datetime2(3) NOT NULL DEFAULT SYSUTCDATETIME(),
  CONSTRAINT shielded_blob_pkey PRIMARY KEY (container, name)
);
