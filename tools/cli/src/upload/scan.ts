import {
  MailroomError,
  type Document,
  type Mailroom,
  type Source,
  type UploadOptions,
} from '@mailroom/client';
import { ConfigurationError } from '@mailroom/runtime';

const WAIT_SECONDS = 30;

/**
 * Uploads a file and waits for its verdict. A MailroomError concerns this file alone, and a
 * ConfigurationError would meet every other file too.
 */
export async function scan(api: Mailroom, file: Source, options: UploadOptions): Promise<Document> {
  try {
    const document = await api.upload(file, { ...options, wait: WAIT_SECONDS });
    return await api.waitForVerdict(document, options);
  } catch (error) {
    if (!(error instanceof MailroomError)) throw error;
    if (error.transient) {
      throw new ConfigurationError(
        `The API at ${api.url} stayed unavailable: ${describeFailure(error)}`,
      );
    }
    if (error.code === 'unexpected_answer') throw new ConfigurationError(error.message);
    if (error.status === 401 || error.status === 403) {
      throw new ConfigurationError(`The API refused the key: ${describeFailure(error)}`);
    }
    throw error;
  }
}

export function describeFailure({ message, code, status }: MailroomError): string {
  return status === undefined ? message : `${message} (${code})`;
}
