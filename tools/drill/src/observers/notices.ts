/** What the audit triggers tell the caller of a statement, whichever routine it ran. */
export type Notice = 'job-started' | 'scan-made' | 'verdict-written';

/** SQL that sends a notice, so that the proxies see on which connection a row was changed. */
export const raise = (notice: Notice, jobId: string): string =>
  `RAISE INFO 'drill ${notice} %', ${jobId};`;

/** The jobs that some traffic from the database gives this notice about. */
export function jobsNoticed(notice: Notice, traffic: string): string[] {
  return traffic.match(new RegExp(`(?<=drill ${notice} )[\\w-]{36}`, 'g')) ?? [];
}
