/**
 * An SDK client is bound to its URL, and holds a pipeline and a token that are worth keeping. This
 * asks for the URL before every call, and makes a new client only when it has been replaced.
 */
export function currentClient<Client>(
  url: () => string,
  connect: (url: string) => Client,
): () => Client {
  let current: { url: string; client: Client } | undefined;
  return () => {
    const latest = url();
    if (current?.url !== latest) current = { url: latest, client: connect(latest) };
    return current.client;
  };
}
