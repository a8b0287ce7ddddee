-- A delivery's own schedule, and what a destination keeps when it changes or goes.
ALTER TABLE destination
  -- The secret that was replaced. It signs beside the new one until its time is up.
  ADD COLUMN old_sealed_secret varchar(255),
  ADD COLUMN old_secret_until timestamptz(3),
  -- When its approval was last turned off. No job from before then sends, even once it is on again.
  ADD COLUMN withdrawn_at timestamptz(3),
  -- The row stays, for its deliveries and reports.
  ADD COLUMN deleted_at timestamptz(3);

-- An earlier request may have arrived, and no later error or refusal can say that it did not.
ALTER TABLE delivery ADD COLUMN has_lasting_doubt boolean NOT NULL DEFAULT false;

SELECT set_config('mailroom.background', 'on', true);

UPDATE destination SET withdrawn_at = now() WHERE NOT approved;

UPDATE delivery d SET has_lasting_doubt = true
WHERE d.status = 'pending' AND (d.in_doubt_since = 0 OR EXISTS (
  SELECT FROM job j JOIN job earlier ON earlier.id = j.retry_of
  WHERE j.id = d.job_id AND earlier.last_error_category IN ('outcome_unknown', 'no_answer')));

-- Five was every kind's default. Any other ceiling was the operator's choice, and stays.
UPDATE job_kind SET max_attempts = 92 WHERE kind = 'delivery' AND max_attempts = 5;
UPDATE job SET max_attempts = 92
WHERE kind = 'delivery' AND max_attempts = 5 AND status IN ('queued', 'running');

SELECT set_config('mailroom.background', 'off', true);
