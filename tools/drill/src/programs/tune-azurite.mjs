// Loaded into Azurite before its own code. Untuned, each of its calls takes time in proportion to
// all the blobs that it holds. None of this changes an answer.
import { createRequire } from 'node:module';

const fromAzurite = createRequire(process.argv[1]);
const Loki = fromAzurite('lokijs');
const { default: BlobCollector } = fromAzurite('./blob/gc/BlobGCManager');

// Only a query's first field uses an index, and Azurite puts the account first.
const { find } = Loki.Resultset.prototype;
Loki.Resultset.prototype.find = function (query, firstOnly) {
  const key = query?.containerName && ['blobName', 'name'].find((name) => name in query);
  return find.call(this, key ? { [key]: query[key], ...query } : query, firstOnly);
};

// Removed as a batch, even one row has every index sorted anew.
Loki.Collection.prototype.findAndRemove = function (query) {
  for (const row of this.find(query)) this.remove(row);
};

// It would write out every blob's record each five seconds. It still does so as it stops.
Loki.prototype.autosaveEnable = function () {
  this.autosave = true;
};

// At each start, it would sort all the blobs many times over to find disk space that it can free.
BlobCollector.prototype.markSweep = () => Promise.resolve();
