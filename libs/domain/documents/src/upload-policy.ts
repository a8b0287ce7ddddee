import { defineRoutine, type Database } from '@mailroom/database';

/** What a workspace takes in. `record_verdict` holds each scanned file against it. */
export interface UploadPolicy {
  /** Media types, or families such as `image/*`. Null allows every type. */
  allowedTypes: string[] | null;
  allowActiveContent: boolean;
}

export const uploadPolicyRoutines = {
  read: defineRoutine(
    'read_upload_policy',
    { workspaceId: 'uuid' },
    { allowedTypes: 'text?', allowActiveContent: 'boolean' },
  ),
  change: defineRoutine(
    'change_upload_policy',
    {
      workspaceId: 'uuid',
      setsTypes: 'boolean',
      allowedTypes: 'text?',
      allowActiveContent: 'boolean?',
    },
    {},
  ),
};

export async function readUploadPolicy(
  database: Database,
  workspaceId: string,
): Promise<UploadPolicy> {
  const [stored] = await database.call(uploadPolicyRoutines.read, { workspaceId });
  return {
    allowedTypes: JSON.parse(stored?.allowedTypes ?? 'null') as string[] | null,
    allowActiveContent: stored?.allowActiveContent ?? true,
  };
}

/** What is left out stays as it is, even when changes race. */
export async function changeUploadPolicy(
  database: Database,
  workspaceId: string,
  { allowedTypes, allowActiveContent }: Partial<UploadPolicy>,
): Promise<void> {
  const types = allowedTypes?.map((type) => type.toLowerCase());
  await database.call(uploadPolicyRoutines.change, {
    workspaceId,
    setsTypes: allowedTypes !== undefined,
    allowedTypes: types ? JSON.stringify([...new Set(types)]) : null,
    allowActiveContent: allowActiveContent ?? null,
  });
}
