/** A format that holds other files, as far as its signature tells. */
export interface Container {
  /** 7-Zip's name for it, where 7-Zip can open it. */
  format: string;
  /** `never`: nothing here can open it. `encrypted`: nothing can, without its key. */
  opens?: 'never' | 'encrypted';
  /** Other files can begin like this, so one that does not open is only bytes. */
  doubtful?: boolean;
}

interface Signature extends Container {
  /** Tested on the file's first bytes, read as Latin-1. */
  head?: RegExp;
  /** Where `head` begins. A pattern that counted its way there would cost every file half a millisecond. */
  at?: number;
  /** Tested on its last ones. */
  tail?: RegExp;
}

/** Past the volume descriptors of a disc image, which is the furthest that a signature lies. */
export const HEAD_BYTES = 40 * 1024;
export const TAIL_BYTES = 512;

/* eslint-disable no-control-regex -- Signatures are made of control characters. */

// Whether a format is readable is not decided here: the scanner must prove that, by a canary.
const SIGNATURES: Signature[] = [
  // The last part of a split zip, which can begin with anything: its directory names a later disk.
  { format: 'split zip', opens: 'never', tail: /PK\x05\x06[\x01-\xfe]\0.{16}$/s },
  { format: 'zip', head: /^PK(\x03\x04|\x05\x06|\x07\x08PK|00PK)/ },
  { format: 'Compound', head: /^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1.{20}\xfe\xff/s },
  { format: '7z', head: /^7z\xbc\xaf\x27\x1c/ },
  { format: 'Rar', head: /^Rar!\x1a\x07\0/ },
  { format: 'Rar5', head: /^Rar!\x1a\x07\x01\0/ },
  { format: 'gzip', head: /^\x1f\x8b\x08[\0-\x1f]/ },
  { format: 'bzip2', head: /^BZh[1-9](1AY&SY|\x17rE8P\x90)/ },
  { format: 'xz', head: /^\xfd7zXZ\0/ },
  // The second form is a frame to be skipped, which parallel compressors write first.
  { format: 'zstd', head: /^(\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)/ },
  { format: 'lzma', head: /^\x5d\0.{3}(\xff{8}|.{5}\0{3})\0/s },
  { format: 'Z', head: /^\x1f\x9d[\x89-\x90]/, doubtful: true },
  { format: 'tar', head: /^.{257}ustar(\0| {2}\0)/s },
  { format: 'Cab', head: /^MSCF\0{4}/ },
  { format: 'Arj', head: /^\x60\xea.[\0-\x0a][\x1e-\x2e]/s, doubtful: true },
  { format: 'Lzh', head: /^..-l(h[\dd]|z[s45])-.{13}[\0-\x03]/s },
  { format: 'Cpio', head: /^(07070[12][\dA-Fa-f]{104}|070707[0-7]{70})[^\0\n]*\0/ },
  { format: 'Cpio', head: /^(\xc7\x71.{19}\0|\x71\xc7.{18}\0)/s, doubtful: true },
  { format: 'Ar', head: /^!<arch>\n/ },
  { format: 'Rpm', head: /^\xed\xab\xee\xdb/ },
  { format: 'Xar', head: /^xar!\0/ },
  { format: 'wim', head: /^(MSWIM|WLPWM)\0{3}/ },
  { format: 'Chm', head: /^ITSF\x03\0\0\0/ },
  { format: 'MsLZ', head: /^SZDD\x88\xf0\x27\x33/ },
  { format: 'Ppmd', head: /^\x8f\xaf\xac\x84/ },
  // Before ISO 9660: a disc can have both, and the two can list different files.
  { format: 'Udf', at: 32_768, head: /^(.{2048}){0,3}\0BEA01/s },
  { format: 'Iso', at: 32_769, head: /^CD001/ },
  { format: 'Dmg', tail: /^koly\0\0\0\x04/ },
  { format: 'VHD', tail: /^.?conectix\0/s },
  { format: 'VHDX', head: /^vhdxfile/ },
  { format: 'VMDK', head: /^KDMV[\x01-\x03]\0\0\0/ },
  { format: 'QCOW', head: /^QFI\xfb\0/ },
  { format: 'VDI', head: /^.{64}\x7f\x10\xda\xbe/s },
  { format: 'SquashFS', head: /^(hsqs|sqsh).{8}\0.{2}\0/s },
  { format: 'CramFS', head: /^.{16}Compressed ROMFS/s },
  ...unopened({
    'disk image':
      /^(.{3}(NTFS {4}|EXFAT {3}).{499}\x55\xaa|(.{54}|.{82})FAT(12|16|32) {3}.{420,448}\x55\xaa|.{512}EFI PART\0|.{1024}(H\+\0\x04|HX\0\x05)|.{32}NXSB\0|.{1080}\x53\xef[\0-\x03]\0[\x01-\x03]\0)/s,
    lz4: /^(\x04\x22\x4d\x18|\x02\x21\x4c\x18)/,
    lzip: /^LZIP[\0\x01]/,
    lzop: /^\x89LZO\0\r\n\x1a\n/,
    lrzip: /^LRZI\0/,
    lzfse: /^(bvx[12n-]|pbz[xez4]).{3}\0/s,
    bzip3: /^BZ3v1/,
    snappy: /^\xff\x06\0\0sNaPpY/,
    zpaq: /^(7kSt\xa0\x31\x83\xd3|zPQ[\x01\x02]\x01)/,
    FreeArc: /^ArC\x01/,
    ace: /^.{7}\*\*ACE\*\*/s,
    zoo: /^.{20}\xdc\xa7\xc4\xfd/s,
    alz: /^ALZ\x01/,
    egg: /^EGGA\0\x01/,
    StuffIt: /^(SIT!.{6}rLau|StuffIt( \(c\)1997|[!?]))/s,
    InstallShield: /^ISc\(.{3}[\x01\x02\x04]/s,
    KWAJ: /^KWAJ\x88\xf0\x27\xd1/,
    OneNote: /^\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d/,
    'Outlook store': /^!BDN.{4}S[MO]/s,
    ActiveMime: /^ActiveMime\0/,
    uuencode: /^begin(-base64)? [0-7]{3,4} [^\n]+\n[ -z]{5,}\r?\n/,
    BinHex: /^\s*\(This file must be converted with BinHex/,
  }),
  {
    format: 'encrypted file',
    opens: 'encrypted',
    head: /^(Salted__|age-encryption\.org\/v1\n|LUKS\xba\xbe|-----BEGIN (PGP MESSAGE|AGE ENCRYPTED FILE)-----)/,
  },
  // These two have no signature at all, only a header of a certain shape.
  { format: 'lzma', head: /^[\0-\xe0]\0.{3}(\xff{8}|(?!\0{5}).{5}\0{3})\0/s, doubtful: true },
  { format: 'tar', head: /^[^\0].{99}([ 0-7]{6,7}[\0 ]{1,2}){3}[ 0-7]{11}[\0 ]/s, doubtful: true },
];

// Archivers find these wherever they lie in a file, as in a program that unpacks itself. For a zip,
// the rest of a member's header must be plausible too, since four bytes turn up by chance.
const EMBEDDED =
  /(?<zip>PK\x03\x04[\0-\x3f]...[\0-\x14\x5d-\x63]\0.{16}(?!\0\0).[\0-\x07]..[^\0-\x1f])|(?<sevenZip>7z\xbc\xaf\x27\x1c\0)|(?<Rar>Rar!\x1a\x07\0..s)|(?<Rar5>Rar!\x1a\x07\x01\0.{4}[\x03-\x7f][\x01\x04])|(?<Cab>MSCF\0{4}.{16}\x03\x01)/s;

/* eslint-enable no-control-regex */

/** The length of the longest signature that `firstEmbedded` looks for. */
export const EMBEDDED_BYTES = 32;

// A later part of a split archive, and a Brotli stream, look like noise. Only the name tells.
const NAMED_AS_CONTAINER =
  /\.(z\d\d|zx\d\d|r\d\d|br|(7z|zip|rar|tar|t?gz|bz2|xz|zst|iso|wim)\.(\d{2,3}|(part)?[a-z]{2}))$/i;

export function containerOf(head: Buffer, tail: Buffer): Container | undefined {
  const start = head.toString('latin1');
  const end = tail.toString('latin1');
  return SIGNATURES.find(({ head, at, tail }) => head?.test(start.slice(at)) ?? tail?.test(end));
}

export function firstEmbedded(bytes: Buffer): { at: number; format: string } | undefined {
  const match = EMBEDDED.exec(bytes.toString('latin1'));
  const group = Object.entries(match?.groups ?? {}).find(([, text]) => text)?.[0];
  if (!match || group === undefined) return undefined;
  return { at: match.index, format: group === 'sevenZip' ? '7z' : group };
}

export function isNamedAsContainer(name: string): boolean {
  return NAMED_AS_CONTAINER.test(name);
}

function unopened(heads: Record<string, RegExp>): Signature[] {
  return Object.entries(heads).map(([format, head]) => ({ format, head, opens: 'never' }));
}
