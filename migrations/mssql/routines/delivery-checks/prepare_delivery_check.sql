-- Says why a locked delivery cannot be checked, or else brings its check row up to date. Any change
-- to the destination ends the background checks that were asked for before it.
CREATE OR ALTER PROCEDURE mailroom.prepare_delivery_check
  @p_delivery_id uniqueidentifier, @p_refusal nvarchar(32) OUTPUT
AS
BEGIN
  DECLARE @workspace_id uniqueidentifier, @revision int;
  SET @p_refusal = 'not_found';
  SELECT @p_refusal = check_refusal, @workspace_id = workspace_id, @revision = destination_revision
  FROM mailroom.delivery_summary WHERE id = @p_delivery_id;

  UPDATE mailroom.delivery_check
  SET in_background = 0, observation = 'destination_changed', observed_at = SYSUTCDATETIME()
  WHERE delivery_id = @p_delivery_id AND in_background = 1 AND destination_revision <> @revision;
  IF @p_refusal IS NOT NULL RETURN;

  -- A check that is under way keeps the revision at which it was admitted.
  UPDATE mailroom.delivery_check
  SET destination_revision = IIF(job_id IS NULL, @revision, destination_revision)
  WHERE delivery_id = @p_delivery_id;
  IF @@ROWCOUNT = 0
    INSERT INTO mailroom.delivery_check (delivery_id, workspace_id, destination_revision)
    VALUES (@p_delivery_id, @workspace_id, @revision);
END;
