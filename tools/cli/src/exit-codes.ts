export const EXIT_OK = 0;
/** The command worked, and found something wrong: a file that is not clean, or a failed check. */
export const EXIT_BLOCKED = 1;
export const EXIT_ERROR = 2;
