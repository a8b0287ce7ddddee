-- A text is stored in parts of a few thousand characters, under the id of the reading that made it.
-- It is a draft until an output names that reading. `migrate` cuts and indexes what is already stored.
DROP TABLE text_word, name_word;

ALTER TABLE job_output ADD COLUMN reading_id uuid, ADD COLUMN part_count integer;
ALTER TABLE text_page
  ADD COLUMN reading_id uuid,
  ADD COLUMN part integer,
  -- Folded and in order, with a space on each side.
  ADD COLUMN words text COLLATE "C" NOT NULL DEFAULT '',
  DROP CONSTRAINT text_page_pkey;

SELECT set_config('mailroom.background', 'on', true);
UPDATE job_output SET reading_id = blob_id WHERE page_count IS NOT NULL AND NOT while_blocked;
UPDATE text_page SET reading_id = blob_id, part = number;
SELECT set_config('mailroom.background', 'off', true);
ALTER TABLE text_page ADD PRIMARY KEY (reading_id, part, workspace_id);

-- The indexes only propose documents, so their keys need no positions. `words` decides.
CREATE TABLE text_index (
  workspace_id uuid NOT NULL,
  document_id uuid NOT NULL,
  reading_id uuid NOT NULL,
  part integer NOT NULL,
  keys tsvector NOT NULL,
  PRIMARY KEY (reading_id, part, workspace_id),
  FOREIGN KEY (reading_id, part, workspace_id)
    REFERENCES text_page (reading_id, part, workspace_id) ON DELETE CASCADE
);

CREATE TABLE name_index (
  workspace_id uuid NOT NULL,
  document_id uuid PRIMARY KEY,
  words text COLLATE "C" NOT NULL,
  keys tsvector NOT NULL,
  FOREIGN KEY (workspace_id, document_id) REFERENCES document (workspace_id, id)
);

-- Every search reads the whole pending list, and the writer that fills it has to empty it.
CREATE INDEX text_index_keys ON text_index USING gin (keys) WITH (gin_pending_list_limit = 512);
CREATE INDEX name_index_keys ON name_index USING gin (keys) WITH (gin_pending_list_limit = 64);
-- Statistics on the keys are costly, and no plan could use them.
ALTER TABLE text_index ALTER COLUMN keys SET STATISTICS 0;
ALTER TABLE name_index ALTER COLUMN keys SET STATISTICS 0;

-- @@ is not leakproof, so under row-level security a query's own @@ can use no index. A policy's can.
-- The second policy therefore narrows a table to what search_for has asked for, and by default to
-- all rows. It is restrictive, so it can never show a row that the first one hides.
DO $$
DECLARE
  v_table text;
BEGIN
  FOREACH v_table IN ARRAY ARRAY['text_index', 'name_index'] LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY', v_table);
    EXECUTE format($policy$
      CREATE POLICY own_workspace ON %I USING (
        workspace_id = (SELECT nullif(current_setting('mailroom.workspace_id', true), '')::uuid)
        OR (SELECT current_setting('mailroom.background', true) = 'on'
          AND pg_has_role(session_user, 'mailroom_background', 'USAGE')))
      $policy$, v_table);
    EXECUTE format($policy$
      CREATE POLICY searched_for ON %1$I AS RESTRICTIVE FOR SELECT USING (keys @@ (
        SELECT coalesce(nullif(current_setting('mailroom.%1$s', true), ''), '!_')::tsquery))
      $policy$, v_table);
  END LOOP;
END $$;
