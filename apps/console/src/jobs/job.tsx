import type { Job } from '@mailroom/client';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '../ui/badge';
import { sentence } from '../ui/format';

export const isOpen = ({ status }: Job): boolean => status === 'queued' || status === 'running';

const KINDS: Record<string, string> = { ocr: 'Text extraction', automation: 'Automations' };

export const kindName = (kind: string): string => KINDS[kind] ?? sentence(kind);

const TONES: Record<Job['status'], Tone> = {
  queued: 'plain',
  running: 'busy',
  succeeded: 'good',
  needs_attention: 'bad',
  cancelled: 'plain',
};

export function jobTone(job: Job): Tone {
  return job.resolvedAt === null ? TONES[job.status] : 'plain';
}

export function JobBadge({ job }: { job: Job }): ReactNode {
  const settled = job.status === 'needs_attention' && job.resolvedAt !== null;
  return <Badge tone={jobTone(job)}>{settled ? 'Given up' : sentence(job.status)}</Badge>;
}
