import { readDocument } from '@mailroom/extraction/sandboxed';
import { serve } from '@mailroom/sandbox/child';

serve(readDocument);
