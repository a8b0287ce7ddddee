import { Database } from '@mailroom/database';
import { Metrics, Settings, type Counter } from '@mailroom/runtime';
import { UploadAllowances, type LimitReached } from '@mailroom/workspaces';
import { Injectable } from '@nestjs/common';
import type { Response } from 'express';
import { BodyLimits } from '../http/body-limits';
import { Problem, type ProblemCode } from '../http/problem';

type Limit = LimitReached['limit'] | 'concurrency';

const REFUSALS: Record<Limit, { code: ProblemCode; detail: string; seconds: number }> = {
  concurrency: {
    code: 'too_many_uploads',
    detail: 'Too many uploads are under way. Send fewer at once.',
    seconds: 1,
  },
  upload_rate: {
    code: 'upload_rate_exceeded',
    detail: 'This workspace has sent as many uploads in a minute as it may.',
    seconds: 1,
  },
  backlog: {
    code: 'backlog_full',
    detail: "Too many of this workspace's uploads are waiting for a scan.",
    seconds: 5,
  },
  stored_bytes: {
    code: 'storage_limit_reached',
    detail: 'This workspace has no room for the file. Delete documents, or have its limit raised.',
    seconds: 300,
  },
};

interface Applicant {
  workspaceId: string;
  response: Response;
  /** Whether it repeats an accepted upload. That stores nothing, and its sender is owed the answer. */
  isRepeat?: () => Promise<boolean>;
}

/** Decides whether an upload may begin, before any of its body is read. */
@Injectable()
export class UploadAdmission {
  private readonly allowances: UploadAllowances;
  private readonly refusals: Counter<'limit'>;
  private readonly underWay = new Map<string, number>();
  private freePlaces: number;
  private freeChecks: number;

  constructor(
    private readonly limits: BodyLimits,
    database: Database,
    settings: Settings,
    metrics: Metrics,
  ) {
    this.allowances = new UploadAllowances(database, settings);
    this.freePlaces = settings.integer('UPLOAD_CONCURRENCY', {
      default: 512,
      min: 1,
      max: 100_000,
    });
    this.freeChecks = Math.ceil(this.freePlaces / 2);
    this.refusals = metrics.counter('uploads_refused_total', 'Uploads refused with 429.', [
      'limit',
    ]);
  }

  /**
   * Runs the check of a request's key, unless too many files wait for theirs. Under overload they
   * would queue for the database without end, each with the start of its body in memory.
   */
  async check<Result>(response: Response, identify: () => Promise<Result>): Promise<Result> {
    const { 'content-length': length, 'transfer-encoding': chunked } = response.req.headers;
    const mayBeFile = chunked !== undefined || Number(length) > this.limits.jsonBytes;
    if (!mayBeFile) return identify();
    if (this.freeChecks === 0) throw this.refusal(response, 'concurrency', null);
    this.freeChecks -= 1;
    try {
      return await identify();
    } finally {
      this.freeChecks += 1;
    }
  }

  /** Runs `store`, which reads the body, or throws the refusal. */
  async admit<Result>(applicant: Applicant, store: () => Promise<Result>): Promise<Result> {
    const { workspaceId, response, isRepeat } = applicant;
    // No workspace takes more places than it leaves, so there is room for the next.
    if ((this.underWay.get(workspaceId) ?? 0) >= this.freePlaces) {
      throw this.refusal(response, 'concurrency', null);
    }
    this.count(workspaceId, 1);
    try {
      const declared = Number(response.req.headers['content-length'] ?? 0);
      const bytes = Math.min(declared, this.limits.uploadBytes);
      const reached = await this.allowances.take(workspaceId, bytes);
      if (reached && !(await isRepeat?.())) {
        throw this.refusal(response, reached.limit, reached.waitSeconds);
      }
      return await store();
    } finally {
      this.count(workspaceId, -1);
    }
  }

  private count(workspaceId: string, change: 1 | -1): void {
    const uploads = (this.underWay.get(workspaceId) ?? 0) + change;
    if (uploads === 0) this.underWay.delete(workspaceId);
    else this.underWay.set(workspaceId, uploads);
    this.freePlaces -= change;
  }

  private refusal(response: Response, limit: Limit, waitSeconds: number | null): Problem {
    const { code, detail, seconds } = REFUSALS[limit];
    this.refusals.inc({ limit });
    response.setHeader('Retry-After', String(waitSeconds ?? seconds));
    return new Problem(code, detail);
  }
}
