import { randomUUID } from 'node:crypto';
import type { Database } from '@mailroom/database';
import { GRANT_ISSUER, GrantSigner } from '@mailroom/grants';
import type { Settings } from '@mailroom/runtime';
import { decide, type Decision } from './decision';
import { bindIntent, type Intent } from './intent';
import { POLICY_ID } from './policy';
import { AUDIENCE, OPERATION, type ReportGrant } from './report-grant';
import { requestRoutines } from './routines';

interface ReportRequest {
  workspaceId: string;
  actor: string;
  correlationId: string;
  intent: Intent;
}

/** Decides on requests, and is the only maker of their grants. */
export class ReportRequests {
  private readonly signer: GrantSigner;
  private readonly lifetimeMs: number;

  constructor(
    private readonly database: Database,
    settings: Settings,
  ) {
    this.signer = new GrantSigner(settings);
    this.lifetimeMs =
      settings.integer('REPORT_GRANT_SECONDS', { default: 600, min: 1, max: 86_400 }) * 1000;
  }

  /** Every decision is kept. Only one that allows the report has a job. */
  async submit(request: ReportRequest): Promise<{ decision: Decision; jobId: string | null }> {
    const { workspaceId, actor, correlationId } = request;
    const intent = bindIntent(request.intent);
    const asked = { workspaceId, ...intent };
    const context = await this.database.callOne(requestRoutines.readContext, asked);
    const decision = decide(intent, context, request);

    const { resourceRevision, destinationRevision } = decision;
    if (
      decision.outcome !== 'Allowed' ||
      resourceRevision === null ||
      destinationRevision === null
    ) {
      await this.database.call(requestRoutines.decline, { workspaceId, decision: [decision] });
      return { decision, jobId: null };
    }

    const grantId = randomUUID();
    const jobId = randomUUID();
    const decisionId = decision.id;
    const expiresAt = new Date(context.readAt.getTime() + this.lifetimeMs);
    const { policyVersion: version, policyFingerprint: fingerprint } = decision;
    const policy = { id: POLICY_ID, version, fingerprint };
    const signed = await this.signer.sign({
      id: grantId,
      issuer: GRANT_ISSUER,
      audience: AUDIENCE,
      operation: OPERATION,
      workspaceId,
      jobId,
      actor,
      decisionId,
      correlationId,
      expiresAt: expiresAt.toISOString(),
      scope: { ...intent, resourceRevision, destinationRevision, policy },
    } satisfies ReportGrant);

    const { accepted } = await this.database.callOne(requestRoutines.accept, {
      ...asked,
      jobId,
      decisionId,
      grantId,
      signed,
      expiresAt,
      decision: [decision],
    });
    // The document has just been deleted, which a second decision will say.
    return accepted ? { decision, jobId } : this.submit(request);
  }
}
