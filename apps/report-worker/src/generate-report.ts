import { GrantVerifier, parseEnvelope } from '@mailroom/grants';
import {
  AUDIENCE,
  decide,
  executionRoutines as routines,
  judgeFreshness,
  policyOf,
  type ReportScope,
} from '@mailroom/reports';
import { JobFailure, JobHandler, type Handler, type Job } from '@mailroom/worker';
import { isGrantOfJob, scopeMismatch } from './bindings';
import { ReportExecutor, type Execution, type Result } from './report-executor';

/** The stored job or grant is not what the API wrote. It needs attention, and uses no grant up. */
const rejection = (category: string): JobFailure => new JobFailure(category, { permanent: true });

/** The fourteen steps from a wake-up to a report. No other code reaches the executor. */
@JobHandler('report')
export class GenerateReport implements Handler<Result> {
  constructor(
    private readonly verifier: GrantVerifier,
    private readonly executor: ReportExecutor,
  ) {}

  async run(job: Job): Promise<Result> {
    const { lease } = job;

    // Integrity
    // 1. Authenticate the worker: SQL answers only the reporter's login, under this job's lease.
    // 2. Resolve the stored job. The message has only named it.
    const stored = await lease.callOne(routines.open, {});
    // 3. Parse the envelope.
    if (stored.signed === null) throw rejection('grant_missing');
    const envelope = parseEnvelope(stored.signed);
    if (envelope === undefined) throw rejection('proof_invalid');
    // 4. Verify the key, the proof and the issuer. A new key may still be on its way here.
    const proof = await this.verifier.verify<ReportScope>(envelope);
    if (proof.outcome === 'key_unknown') throw new JobFailure(proof.outcome);
    if (proof.outcome !== 'verified') throw rejection(proof.outcome);
    const { grant } = proof;

    // Binding
    // 5. The grant is meant for this executor,
    if (grant.audience !== AUDIENCE) throw rejection('audience_mismatch');
    // 6. for this job,
    if (!isGrantOfJob(grant, job, stored)) throw rejection('job_binding_mismatch');
    // 7. and for this operation, tenant, resource, destination and intent.
    const mismatch = scopeMismatch(grant, job, stored);
    if (mismatch !== undefined) throw rejection(mismatch);

    // Freshness
    // 8. It has not expired, by the database's clock.
    if (new Date(grant.expiresAt) <= stored.readAt) return { refused: 'grant_expired' };
    // 9. Rebuild the context.
    const context = await lease.callOne(routines.rebuildContext, {});
    // 10. Decide again, apply the freshness rule, and keep that decision whatever it says.
    const decision = decide(grant.scope, context, grant);
    const rule = policyOf(context).compatibility;
    const { stale, compatibilityVersion } = judgeFreshness(grant.scope, decision, rule);
    await lease.call(routines.recordReevaluation, {
      decision: [{ ...decision, compatibilityVersion }],
    });
    if (stale !== null) return { refused: stale };

    // Replay and revocation
    // 11. Claim the grant, in the one transition that a revocation or the clock could have won.
    const claim = await lease.callOne(routines.claim, { decisionId: decision.id });
    const { executionId, stagingId, artifactId } = claim;
    if (executionId === null || stagingId === null || artifactId === null) {
      return { refused: claim.outcome };
    }

    // Execution
    // 12. Build the command from the grant and the claim. Nothing in it is the stored job's word.
    const execution: Execution = {
      executionId,
      stagingId,
      artifactId,
      generatedAt: context.readAt,
      jobId: grant.jobId,
      decisionId: grant.decisionId,
      correlationId: grant.correlationId,
      format: grant.scope.format,
      purposeCode: grant.scope.purposeCode,
    };
    // 13. Execute.
    return this.executor.execute(execution, job);
  }

  // 14. Record the outcome. With none, `abandon_report` records the doubt and schedules a check.
  async commit({ lease, log }: Job, result: Result): Promise<boolean> {
    if ('etag' in result) return (await lease.call(routines.complete, result))?.held ?? false;

    log.info({ reason: result.refused }, 'report refused');
    return (await lease.call(routines.refuse, { reason: result.refused }))?.held ?? false;
  }
}
