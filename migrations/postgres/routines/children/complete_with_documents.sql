-- Ends a job with the children that it has written, [{"place", "blobId", "name", "words", "size",
-- "sha256", "nameSha256"}]: all of them with their scan jobs, and the output that lists them. With a
-- refusal it changes nothing, and the job is still the caller's to end.
CREATE OR REPLACE FUNCTION complete_with_documents(
  p_workspace_id uuid, p_job_id uuid, p_token uuid, p_children json, p_stored_bytes bigint,
  p_backlog integer, p_handler_revision integer, OUT held boolean, OUT refusal text, OUT detail text
)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = mailroom, pg_temp AS $$
DECLARE
  v_job job := lock_leased_job(p_workspace_id, p_job_id, p_token);
  v_blob_ids uuid[] := ARRAY(SELECT "blobId" FROM json_to_recordset(p_children) AS c ("blobId" uuid));
  v_place record;
  v_earlier record;
  v_new record;
  v_child document;
  v_count integer;
  v_fact_id bigint;
BEGIN
  held := v_job.id IS NOT NULL;
  IF NOT held THEN RETURN; END IF;
  PERFORM require_output(v_job, 'documents');

  SELECT * INTO v_place FROM place_of_children WHERE version_id = v_job.version_id;
  IF NOT FOUND THEN
    refusal := 'content_blocked';
    RETURN;
  END IF;
  -- Jobs on other branches draw on the same limits. Locking the root's document would be out of order.
  PERFORM pg_advisory_xact_lock(hashtextextended('children of ' || v_place.root_blob_id, 0));

  SELECT count(*)::integer AS documents, coalesce(sum(size), 0)::bigint AS bytes,
    coalesce(max(position), 0) AS last_position
  INTO v_earlier FROM child_blob
  WHERE document_id = v_job.document_id AND source_blob_id = v_place.source_blob_id AND kind = v_job.kind;
  SELECT count(*)::integer AS documents, sum(size)::bigint AS bytes INTO v_new
  FROM unmade_children(v_job, v_place.source_blob_id, p_children);
  IF v_new.documents > 0 THEN
    SELECT j.refusal, j.detail INTO refusal, detail FROM judge_children(v_job,
      v_earlier.documents + v_new.documents, v_earlier.bytes + v_new.bytes, p_stored_bytes, p_backlog) j;
    IF refusal IS NOT NULL THEN RETURN; END IF;
  END IF;

  DELETE FROM upload WHERE id = ANY (v_blob_ids) AND lease_token = p_token;
  GET DIAGNOSTICS v_count = ROW_COUNT;
  IF v_count <> cardinality(v_blob_ids) THEN
    RAISE EXCEPTION 'Each child needs a reserved name of its own.';
  END IF;

  FOR v_new IN SELECT * FROM unmade_children(v_job, v_place.source_blob_id, p_children) LOOP
    INSERT INTO document (id, workspace_id, parent_id, name, classification, fields, hold,
      ancestor_expires_at, ancestor_uploaded_at, ancestor_blocked_at)
    SELECT gen_random_uuid(), d.workspace_id, d.id, v_new.name, d.classification, '{}',
      CASE WHEN d.hold IN ('own', 'ancestor') THEN 'ancestor' END, p.expires_at, p.uploaded_at, p.blocked_at
    FROM document d JOIN passed_on_dates p ON p.id = d.id WHERE d.id = v_job.document_id
    RETURNING * INTO v_child;
    PERFORM set_tags_and_words(v_child, NULL, v_new.words);
    -- Its scan tells the type.
    INSERT INTO blob (id, workspace_id, document_id, size, sha256, content_type)
    VALUES (v_new.blob_id, p_workspace_id, v_child.id, v_new.size, v_new.sha256, 'application/octet-stream');
    INSERT INTO child_blob (blob_id, child_id, workspace_id, document_id, source_blob_id, kind,
      root_blob_id, depth, position, size, sha256, name_sha256)
    VALUES (v_new.blob_id, v_child.id, p_workspace_id, v_job.document_id, v_place.source_blob_id,
      v_job.kind, v_place.root_blob_id, v_place.depth, v_earlier.last_position + v_new.place, v_new.size,
      v_new.sha256, v_new.name_sha256);
  END LOOP;
  INSERT INTO discarded_blob (id, workspace_id, container)
  SELECT copy_id, p_workspace_id, 'mailroom-uploads' FROM unnest(v_blob_ids) copy_id
  WHERE NOT EXISTS (SELECT FROM child_blob WHERE blob_id = copy_id);

  PERFORM store_output(v_job, p_handler_revision, p_body => (
    SELECT format('{"documents":[%s]}', string_agg(
      format('{"id":"%s","name":%s,"size":%s}', d.id, to_json(d.name), c.size), ',' ORDER BY c.position))
    FROM child_blob c JOIN document d ON d.id = c.child_id
    WHERE c.document_id = v_job.document_id AND c.source_blob_id = v_place.source_blob_id
      AND c.kind = v_job.kind AND d.deleted_at IS NULL));

  SELECT max(id) INTO v_fact_id FROM event
  WHERE document_id = v_job.document_id AND job_id = v_job.id AND action = 'output.' || v_job.kind;
  PERFORM add_pending_version(d, 'upload', c.blob_id, NULL, v_job.correlation_id, NULL,
    v_fact_id, v_job.low_priority, v_job.is_live)
  FROM child_blob c JOIN document d ON d.id = c.child_id WHERE c.blob_id = ANY (v_blob_ids);
END $$;

GRANT EXECUTE ON FUNCTION complete_with_documents TO mailroom_content_worker, mailroom_text_worker, mailroom_output_worker;
