import { runSevenZip, type Sink, type Slice } from './seven-zip';

type Unpacked =
  | { status: 'not_archive' | 'damaged' | 'encrypted' }
  | {
      status: 'whole';
      packings: string[];
      /** How much of the slice was the archive. Unknown for a compressed stream with more after it. */
      length: number | undefined;
    };

// A scanner can know these formats and still lack some of their methods.
const OF_MANY_METHODS = ['zip', '7z'];
// With a password given, it never asks for one. Progress would be mixed into its output.
const QUIETLY = ['-pnone', '-bsp0', '-y'];
// Flat, with each member written even if an earlier one had its name.
const EXTRACT = ['e', '-o/members', '-aoa'];
const TRAILING_DATA = 'ERROR: There are some data after the end of the payload data';

/** Writes every member of an archive to the sink, and says what it took to read them. */
export async function unpackArchive(format: string, archive: Slice, sink: Sink): Promise<Unpacked> {
  const options = [`-t${format}`, ...QUIETLY];
  const listing = await runSevenZip(['l', '-slt', ...options], archive, sink);
  // A member's name or comment can forge one of these lines, but that only adds to what is demanded.
  const values = (key: string): string[] =>
    listing.output.flatMap((line) =>
      line.startsWith(`${key} = `) ? line.slice(key.length + 3) : [],
    );

  if (listing.output.includes('Is not archive')) return { status: 'not_archive' };
  if (values('Encrypted').includes('+')) return { status: 'encrypted' };
  if (!listing.succeeded) return { status: 'damaged' };

  const extraction = await runSevenZip([...EXTRACT, ...options], archive, sink);
  const errors = extraction.output.filter((line) => line.startsWith('ERROR'));
  const hasTrailingData = errors.length === 1 && errors[0]?.startsWith(TRAILING_DATA) === true;
  if (!extraction.succeeded && !hasTrailingData) return { status: 'damaged' };

  // Such as "BCJ LZMA2:24" or "Deflate:Fastest".
  const methods = OF_MANY_METHODS.includes(format)
    ? values('Method').flatMap((value) => value.match(/(?<=^| )[^ :]+/g) ?? [])
    : [];
  return {
    status: 'whole',
    packings: [format, ...methods.map((method) => `${format}/${method}`)],
    length: hasTrailingData ? undefined : lengthOf(listing.output, archive),
  };
}

function lengthOf(listing: string[], archive: Slice): number {
  // The archive's own properties come first, and end at this line.
  const own = listing.slice(0, listing.indexOf('----------'));
  const tail = own.map((line) => /^Tail Size = (\d+)$/.exec(line)?.[1]).find(Boolean);
  return archive.length - Number(tail ?? 0);
}
