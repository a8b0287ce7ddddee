import type { ReactNode } from 'react';
import { useResource } from '../../data/use-resource';
import { useSession } from '../../shell/session';

/** The name of a rule that is known only by its id. Only an admin may read it. */
export function RuleLink({ id }: { id: string }): ReactNode {
  const { client } = useSession();
  const { data } = useResource(
    id,
    (signal) => client.call('GET /v1/automations/{id}', { path: { id }, signal }),
    Infinity,
  );
  if (data === undefined) return id;
  return (
    <a href={`#/automations/rules/${id}`}>
      <bdi>{data.name}</bdi>
    </a>
  );
}
