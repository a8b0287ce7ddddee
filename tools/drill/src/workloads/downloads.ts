import type { Workload } from './workload';

/** Races the scan for a new upload's bytes, or asks for an earlier one's. The checker judges both. */
export function downloads(): Workload {
  return {
    isLight: true,
    async act({ api, history }, upload, random) {
      await api.download(random.below(2) === 0 ? upload : random.pick(history.uploads));
    },
  };
}
