import type { History, JobChange, Verdict } from '../checker/history';
import type { Stack } from '../stack/stack';
import { raise } from './notices';

// In a schema of its own, so that the apps' check of their permissions finds nothing new.
const AUDIT = `
CREATE SCHEMA drill;
CREATE TABLE drill.event (number bigserial PRIMARY KEY, sort text NOT NULL, body jsonb NOT NULL);

CREATE FUNCTION drill.ms(timestamptz) RETURNS bigint
LANGUAGE sql AS 'SELECT floor(extract(epoch FROM $1) * 1000)::bigint';

CREATE FUNCTION drill.record(sort text, body jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO drill.event (sort, body) VALUES (sort, body || jsonb_build_object(
    'at', drill.ms(clock_timestamp()), 'by', current_setting('application_name')));
END $$;

CREATE FUNCTION drill.job_changed() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
  PERFORM drill.record('job', jsonb_build_object(
    'jobId', NEW.id, 'kind', NEW.kind, 'workspaceId', NEW.workspace_id,
    'documentId', NEW.document_id, 'eventId', NEW.event_id, 'eventType', NEW.event_type,
    'from', OLD.status, 'to', NEW.status,
    'isStart', NEW.lease_token IS NOT NULL AND NEW.lease_token IS DISTINCT FROM OLD.lease_token,
    'leaseUntil', drill.ms(OLD.lease_until), 'askedAt', drill.ms(transaction_timestamp())));
  IF TG_OP = 'INSERT' AND NEW.kind = 'scan' THEN ${raise('scan-made', 'NEW.id')} END IF;
  IF NEW.lease_token IS NOT NULL AND NEW.lease_token IS DISTINCT FROM OLD.lease_token THEN
    ${raise('job-started', 'NEW.id')}
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER drill AFTER INSERT OR UPDATE OF status, lease_token ON mailroom.job
FOR EACH ROW EXECUTE FUNCTION drill.job_changed();

CREATE FUNCTION drill.verdict_written() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
  PERFORM drill.record('verdict', jsonb_build_object(
    'versionId', NEW.id, 'jobId', NEW.job_id, 'documentId', NEW.document_id,
    'blobId', NEW.blob_id, 'number', NEW.number, 'status', NEW.security_status));
  ${raise('verdict-written', 'NEW.job_id')}
  RETURN NULL;
END $$;
CREATE TRIGGER drill AFTER INSERT OR UPDATE OF security_status ON mailroom.document_version
FOR EACH ROW WHEN (NEW.security_status NOT IN ('pending', 'scanning'))
EXECUTE FUNCTION drill.verdict_written();`;

/** Adds triggers that keep every change of a job and every verdict, whichever routine makes it. */
export async function installAudit(stack: Stack): Promise<void> {
  await stack.sql(AUDIT, stack.postgres.ownerUrl);
}

export async function readAudit(stack: Stack): Promise<Pick<History, 'jobChanges' | 'verdicts'>> {
  const read = async <Body>(sort: string): Promise<Body[]> => {
    const query = `SELECT body FROM drill.event WHERE sort = '${sort}' ORDER BY number`;
    return (await stack.sql<{ body: Body }>(query)).map(({ body }) => body);
  };
  return { jobChanges: await read<JobChange>('job'), verdicts: await read<Verdict>('verdict') };
}
