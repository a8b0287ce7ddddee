-- Gives up a locked document's waiting deliveries that are barred, and counts them. An attempt
-- under way is left to report its answer; if there is another, open_delivery refuses that.
CREATE OR REPLACE FUNCTION withdraw_document_deliveries(p_document_id uuid, OUT withdrawn integer)
LANGUAGE plpgsql AS $$
DECLARE
  v_job job;
BEGIN
  withdrawn := 0;
  FOR v_job IN
    UPDATE job j SET last_error_category = b.reason, last_error_detail = NULL
    FROM delivery d JOIN barred_delivery b ON b.id = d.id
    WHERE d.document_id = p_document_id AND d.status = 'pending'
      AND j.id = d.job_id AND j.status = 'queued'
    RETURNING j.*
  LOOP
    PERFORM give_up_job(v_job);
    withdrawn := withdrawn + 1;
  END LOOP;
END $$;
