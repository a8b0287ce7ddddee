// `npm start`. The command runs in this process, so signals and the exit code need no relay.
import { setUp } from './set-up.mjs';

await setUp();

// npm runs scripts in the checkout's root. Relative paths should mean what they did when typed.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'up');
await import('../cli/bin/mailroom.cjs');
