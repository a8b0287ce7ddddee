import { readDocument } from '@mailroom/extraction/sandboxed';
import { serveQuestions } from '@mailroom/sandbox/child';

serveQuestions(readDocument);
