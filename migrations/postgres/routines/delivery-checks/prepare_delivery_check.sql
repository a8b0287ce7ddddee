-- Says why a locked delivery cannot be checked, or else brings its check row up to date. Any change
-- to the destination ends the background checks that were asked for before it.
CREATE OR REPLACE FUNCTION prepare_delivery_check(p_delivery_id uuid, OUT refusal text)
LANGUAGE plpgsql AS $$
DECLARE
  v_delivery delivery_summary;
BEGIN
  SELECT * INTO v_delivery FROM delivery_summary WHERE id = p_delivery_id;
  refusal := CASE WHEN FOUND THEN v_delivery.check_refusal ELSE 'not_found' END;

  UPDATE delivery_check
  SET in_background = false, observation = 'destination_changed', observed_at = now()
  WHERE delivery_id = p_delivery_id AND in_background
    AND destination_revision <> v_delivery.destination_revision;
  IF refusal IS NOT NULL THEN RETURN; END IF;

  -- A check that is under way keeps the revision at which it was admitted.
  INSERT INTO delivery_check (delivery_id, workspace_id, destination_revision)
  VALUES (p_delivery_id, v_delivery.workspace_id, v_delivery.destination_revision)
  ON CONFLICT (delivery_id) DO UPDATE SET destination_revision = excluded.destination_revision
  WHERE delivery_check.job_id IS NULL;
END $$;
