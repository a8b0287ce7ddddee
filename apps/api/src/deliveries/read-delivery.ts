import type { Database } from '@mailroom/database';
import { findDelivery } from '@mailroom/deliveries';
import type { Caller } from '../access/access';
import { notFound } from '../http/problem';
import { deliveryJson, type DeliveryJson } from './delivery-json';

export async function readDelivery(
  database: Database,
  { workspaceId }: Caller,
  id: string,
): Promise<DeliveryJson> {
  const delivery = await findDelivery(database, workspaceId, id);
  if (delivery === null) throw notFound('delivery');
  return deliveryJson(delivery);
}
