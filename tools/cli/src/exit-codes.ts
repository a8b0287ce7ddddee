export const EXIT_OK = 0;
/** The command worked, and at least one file is not clean. */
export const EXIT_BLOCKED = 1;
export const EXIT_ERROR = 2;
