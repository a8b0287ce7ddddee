export { LEASE_KEY, Lease, LeaseLost, renewLease, type LeaseKey } from './lease';
