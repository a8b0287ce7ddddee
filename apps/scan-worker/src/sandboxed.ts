import { inspectFile } from '@mailroom/inspection/sandboxed';
import { serve } from '@mailroom/sandbox/child';

serve(inspectFile);
