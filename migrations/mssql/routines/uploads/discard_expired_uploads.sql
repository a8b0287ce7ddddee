-- Discards the uploads in view whose leases have run out. Whoever deletes an upload's row decides its
-- blob's fate, so one that is being accepted at this moment is either kept or refused whole.
CREATE OR ALTER PROCEDURE mailroom.discard_expired_uploads AS
BEGIN
  DECLARE @now datetime2(7) = SYSUTCDATETIME();
  DECLARE @found TABLE (id uniqueidentifier NOT NULL PRIMARY KEY);
  DECLARE @ended TABLE (id uniqueidentifier NOT NULL, workspace_id uniqueidentifier NOT NULL);
  INSERT INTO @found (id) SELECT TOP (1000) id FROM mailroom.upload WHERE lease_until < @now;
  DELETE u OUTPUT deleted.id, deleted.workspace_id INTO @ended (id, workspace_id)
  FROM @found f JOIN mailroom.upload u
    WITH (UPDLOCK, READPAST, READCOMMITTEDLOCK, FORCESEEK, INDEX (upload_pkey)) ON u.id = f.id
  WHERE u.lease_until < @now;
  INSERT INTO mailroom.discarded_blob (id, workspace_id, container)
  SELECT id, workspace_id, N'mailroom-uploads' FROM @ended;
END;
