export { LEASE_KEY, Lease, LeaseLost, renewLease, type FollowUp, type LeaseKey } from './lease';
