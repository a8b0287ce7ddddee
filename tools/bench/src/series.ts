import { SEARCH_SERIES } from './searches';

/** What the parts beyond the main contest measure, with one value for each round. */
export const SERIES = {
  largeFile: 'Large file, upload to verdict, s',
  largeFileBare: 'The same by the bare calls, s',
  sqlPath: 'SQL path alone, jobs/s',
  sqlPathPeer: "graphile-worker's add and run, jobs/s",
  slowDisk: 'SQL path with 2 ms added to each flush, jobs/s',
  slowDiskPeer: "graphile-worker's with the same, jobs/s",
  claimSmall: 'Claim in the small database, ms',
  claimLarge: 'Claim in the large one, ms',
  dispatchSmall: 'Dispatch of 8 jobs in the small database, ms',
  dispatchLarge: 'Dispatch of 8 jobs in the large one, ms',
  claimBeforeLaterSmall: 'Claim with few jobs not yet due, ms',
  claimBeforeLaterLarge: 'Claim with many, ms',
  dispatchBeforeLaterSmall: 'Dispatch of 8 jobs with few not yet due, ms',
  dispatchBeforeLaterLarge: 'Dispatch of 8 jobs with many, ms',
  uploadSmall: 'An upload and its claim with few events stored, ms',
  uploadLarge: 'An upload and its claim with many, ms',
  listSmall: 'List in the small database, ms',
  listLarge: 'List in the large one, ms',
  rareListSmall: 'List of a rare verdict in the small database, ms',
  rareListLarge: 'List of a rare verdict in the large one, ms',
  rareSearchSmall: 'Search for a rare word in the small database, ms',
  rareSearchLarge: 'Search for a rare word in the large one, ms',
  commonSearchSmall: 'Search for a common word in the small database, ms',
  commonSearchLarge: 'Search for a common word in the large one, ms',
  ...SEARCH_SERIES,
  behindShort: "Upload behind another workspace's short backlog, ms",
  behindLong: 'Upload behind its long backlog, ms',
  start: 'Start of a built stack, s',
  idleCores: 'Idle apps together, % of a core',
  settledCores: 'Idle apps together, once V8 has settled, % of a core',
  idleCalls: 'Idle calls to the busiest queue, per second',
  offered: 'Overload: uploads offered, per second',
  accepted: 'Overload: answered 202',
  refused: 'Overload: answered 429 or 503',
  unanswered: 'Overload: any other ending',
  lost: 'Overload: accepted, with no right verdict',
  earlyMemory: "Overload: the API's peak in the first half, MB",
  lateMemory: "Overload: the API's peak in the second half, MB",
} as const;

/** The calls that are timed in a small database and in a large one. */
export type ScaledCall =
  | 'claim'
  | 'dispatch'
  | 'list'
  | 'rareList'
  | 'rareSearch'
  | 'commonSearch'
  | 'claimBeforeLater'
  | 'dispatchBeforeLater'
  | 'upload';

export type SeriesName = keyof typeof SERIES;
export type Series = Partial<Record<SeriesName, number[]>>;
export type Note = (name: SeriesName, value: number) => void;
