-- A delivery's own schedule, and what a destination keeps when it changes or goes.
ALTER TABLE mailroom.destination ADD
  -- The secret that was replaced. It signs beside the new one until its time is up.
  old_sealed_secret nvarchar(255) COLLATE Latin1_General_100_BIN2 NULL,
  old_secret_until datetime2(3) NULL,
  -- When its approval was last turned off. No job from before then sends, even once it is on again.
  withdrawn_at datetime2(3) NULL,
  -- The row stays, for its deliveries and reports.
  deleted_at datetime2(3) NULL;

-- An earlier request may have arrived, and no later error or refusal can say that it did not.
ALTER TABLE mailroom.delivery ADD has_lasting_doubt bit NOT NULL DEFAULT 0;
GO

EXEC sys.sp_set_session_context N'mailroom.background', N'on';

UPDATE mailroom.destination SET withdrawn_at = SYSUTCDATETIME() WHERE approved = 0;

UPDATE d SET has_lasting_doubt = 1
FROM mailroom.delivery d
WHERE d.status = 'pending' AND (d.in_doubt_since = 0 OR EXISTS (
  SELECT 1 FROM mailroom.job j JOIN mailroom.job earlier ON earlier.id = j.retry_of
  WHERE j.id = d.job_id AND earlier.last_error_category IN ('outcome_unknown', 'no_answer')));

-- Five was every kind's default. Any other ceiling was the operator's choice, and stays.
UPDATE mailroom.job_kind SET max_attempts = 92 WHERE kind = 'delivery' AND max_attempts = 5;
UPDATE mailroom.job SET max_attempts = 92
WHERE kind = 'delivery' AND max_attempts = 5 AND status IN ('queued', 'running');

EXEC sys.sp_set_session_context N'mailroom.background', N'off';
