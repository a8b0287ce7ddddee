// Browsers drop white space and control characters before they read a scheme.
const IGNORED = /[\s\p{Cc}]/gu;
const RUNS_CODE =
  /^(javascript|vbscript|livescript|macro|mhtml|search-ms|search|shell|ms-(msdt|appinstaller|officecmd)|vnd\.sun\.star\.script|service):|^data:(?!image\/(?!svg)|font\/|application\/(x-)?font)/i;

/** Whether following the address runs code, where a plain link only opens a page or a file. */
export function runsCode(address: string): boolean {
  return RUNS_CODE.test(address.replace(IGNORED, ''));
}
