-- Adds to a grant's evidence. The caller holds its job's lock. A null actor is the calling login.
CREATE OR REPLACE FUNCTION note_grant_event(
  p_grant_id uuid, p_event text, p_reason text, p_actor text
) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO grant_event
    (id, workspace_id, grant_id, number, event, reason, actor, state_version, occurred_at)
  SELECT gen_random_uuid(), g.workspace_id, g.id,
    (SELECT count(*) + 1 FROM grant_event e WHERE e.grant_id = g.id), p_event, p_reason,
    coalesce(p_actor, session_user), g.state_version, clock_timestamp()
  FROM capability_grant g WHERE g.id = p_grant_id;
END $$;
