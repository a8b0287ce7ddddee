-- A role says what a process may do. Each routine's file grants it to the roles that need it.
DO $$
DECLARE
  v_role text;
BEGIN
  FOREACH v_role IN ARRAY ARRAY[
    'mailroom_process',        -- every app: read the schema's state, write a heartbeat
    'mailroom_background',     -- holds no grant; it only marks who may cross workspaces
    'mailroom_api',
    'mailroom_dispatcher',
    'mailroom_worker',         -- claim, renew and fail jobs of its own kinds
    'mailroom_content_worker', -- open clean content, and complete with an output
    'mailroom_scanner'         -- open unscanned content, and record a verdict
  ] LOOP
    -- Roles belong to the server, so another Mailroom database may have made them.
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = v_role) THEN
      EXECUTE format('CREATE ROLE %I NOLOGIN', v_role);
    END IF;
  END LOOP;

  -- For the same reason, only logins provisioned for this database may connect to it.
  EXECUTE format('REVOKE ALL ON DATABASE %I FROM PUBLIC', current_database());
END $$;

-- Policies bind the owner too, and the operator's commands run as the owner.
GRANT mailroom_background TO CURRENT_USER;

GRANT USAGE ON SCHEMA mailroom TO mailroom_process;
ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;
