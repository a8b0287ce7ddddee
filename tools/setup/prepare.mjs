// npm's `prepare`: it runs after an install in the checkout, before packing, and for a git URL.
import { undoGlobalLinkToClone } from './global-link.mjs';
import { setUp } from './set-up.mjs';

await setUp();
undoGlobalLinkToClone();
