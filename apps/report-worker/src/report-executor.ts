import { createHash } from 'node:crypto';
import { renderCaseSummary, type ReportDetails, type ReportFormat } from '@mailroom/case-summary';
import { ArtifactStore, executionRoutines as routines } from '@mailroom/reports';
import { Storage } from '@mailroom/storage';
import { JobFailure, type Job } from '@mailroom/worker';
import { Injectable } from '@nestjs/common';

/** A claimed grant's one execution. Every attempt at it has the same ids. */
export interface Execution extends ReportDetails {
  format: ReportFormat;
  stagingId: string;
  artifactId: string;
}

/** The published artifact's ETag, or why there is certainly none. */
export type Result = { etag: string } | { refused: string };

@Injectable()
export class ReportExecutor {
  constructor(private readonly storage: Storage) {}

  async execute(execution: Execution, { lease, workspaceId, signal }: Job): Promise<Result> {
    const { format, stagingId, artifactId } = execution;
    const store = new ArtifactStore(this.storage, workspaceId);
    // An earlier attempt may have staged other bytes.
    await store.delete(stagingId);

    const { summary } = await lease.callOne(routines.readData, {});
    if (summary === null) return { refused: 'resource_stale' };
    const { bytes, contentType } = await renderCaseSummary(summary, format, execution);
    const sha256 = createHash('sha256').update(bytes).digest('hex');

    const put = async (id: string): Promise<string> => {
      signal.throwIfAborted();
      await store.createIfAbsent(id, bytes);
      const { found, etag } = await store.inspect(id, sha256, signal);
      if (etag === null) throw new JobFailure(`artifact_${found}`);
      return etag;
    };

    await put(stagingId);
    signal.throwIfAborted();
    const staged = { size: bytes.length, sha256, contentType };
    const { outcome } = await lease.callOne(routines.beginPublication, staged);
    // From `begun` on, a failure is an unknown outcome, and nothing is written a second time.
    const result = outcome === 'begun' ? { etag: await put(artifactId) } : { refused: outcome };
    await store.delete(stagingId);
    return result;
  }
}
