import { describeError, errorCode } from '@mailroom/runtime';
import type { Fault } from '../dialect';

// A deadlock's victim, and a request that Azure SQL turned away for now. Neither left any trace.
const TRANSIENT = [615, 926, 1205, 4060, 4221, 10928, 10929, 40501, 40613, 49918, 49919, 49920];
// A failover, a shutdown or a lack of resources. A commit may have landed first, so only the caller
// knows whether the call is safe to repeat.
const UNAVAILABLE = [596, 701, 976, 983, 1105, 3906, 6005, 9002, 40143, 40197];
// 50403 is thrown by our own routines.
const DENIED = [229, 230, 262, 297, 300, 50403];
const NO_SUCH_PROCEDURE = 2812;
const OUTDATED_BUILD = 50426;

const BROKEN_CONNECTION =
  /^E(SOCKET|TIMEOUT|CLOSE|CANCEL|CONN|NOTOPEN|INVALIDSTATE|ABORT|PIPE|HOST|NET|NOTFOUND|AI_)/;
// The pool gives these no code.
const NO_CONNECTION = /^(Failed to acquire a connection|The connection ended)/;

export function classify(thrown: unknown): Fault {
  const error = (thrown as { driverError?: unknown } | null)?.driverError ?? thrown;
  const { number = 0 } = (error ?? {}) as { number?: number };
  const [code, message] = [errorCode(error) ?? '', describeError(error)];

  if (TRANSIENT.includes(number)) return 'transient';
  // The driver drops a login error's number. All but a plain refusal say "not now".
  if (code === 'ELOGIN')
    return /^(Login failed|Cannot open)/.test(message) ? 'refused' : 'transient';
  if (UNAVAILABLE.includes(number) || BROKEN_CONNECTION.test(code) || NO_CONNECTION.test(message)) {
    return 'unavailable';
  }
  if (number === NO_SUCH_PROCEDURE) return 'not_migrated';
  if (number === OUTDATED_BUILD) return 'outdated';
  return DENIED.includes(number) ? 'denied' : 'other';
}
