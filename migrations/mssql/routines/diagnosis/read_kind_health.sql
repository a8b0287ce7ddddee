-- Each kind, with the heartbeats of the dispatchers and of its workers. A process counts by its
-- login's roles, not by what it calls itself. No row names a login or an instance.
CREATE OR ALTER PROCEDURE mailroom.read_kind_health
WITH EXECUTE AS OWNER AS
BEGIN
  SET NOCOUNT, XACT_ABORT ON;
  SELECT k.kind, k.state, CAST(IIF(t.awake_until > SYSUTCDATETIME(), 1, 0) AS bit) AS awake,
    p.is_worker, p.status, p.waiting_for, p.engine,
    DATEDIFF(second, MAX(p.seen_at), SYSUTCDATETIME()) AS silent_seconds
  FROM mailroom.job_kind k JOIN mailroom.dispatch_turn t ON t.kind = k.kind
  OUTER APPLY (
    SELECT h.status, h.waiting_for, h.engine, h.seen_at,
      CAST(IS_ROLEMEMBER(k.role_name, h.login) AS bit) AS is_worker
    FROM mailroom.heartbeat h
    WHERE IS_ROLEMEMBER(k.role_name, h.login) = 1
      OR IS_ROLEMEMBER(N'mailroom_dispatcher', h.login) = 1
  ) p
  GROUP BY k.kind, k.state, t.awake_until, p.is_worker, p.status, p.waiting_for, p.engine
  ORDER BY k.kind;
END;
GO

GRANT EXECUTE ON mailroom.read_kind_health TO mailroom_api;
