// All of this parses files, so no app may import it outside its sandboxed program.
export { inspectFile } from './inspect-file';
export { outlineOfFile } from './outline-of-file';
