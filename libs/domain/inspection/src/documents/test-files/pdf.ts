import { createCipheriv } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { PASSWORD_PADDING, checkValue, objectKey, stretch } from '../pdf/encryption';

interface PdfStream {
  entries: string;
  data: Buffer;
}

interface PdfOptions {
  /** ASCII, without brackets or backslashes. */
  text?: string;
  attachment?: Buffer;
  /** JavaScript that runs when the file opens. */
  script?: string;
  /** Encrypts the file as signing tools do. With an empty password, it opens without asking. */
  password?: string;
  /** More entries for the catalog. */
  catalog?: string;
  /** More objects, numbered from 5. Their strings are left unencrypted. */
  objects?: readonly (string | PdfStream)[];
}

const FILE_ID = Buffer.alloc(16, 'id');
const OWNER = Buffer.alloc(32, 'owner');
const PERMISSIONS = Buffer.of(0xfc, 0xff, 0xff, 0xff);

export const deflated = (data: Buffer | string, entries = ''): PdfStream => ({
  entries: `${entries}/Filter/FlateDecode`,
  data: deflateSync(data),
});

/** A PDF of one page, with whatever a test wants in it. */
export function pdfWith(options: PdfOptions = {}): Buffer {
  const { text = 'Quarterly report', attachment, script, password } = options;
  const font = '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>';
  const objects = [
    '',
    '<</Type/Pages/Count 1/Kids[3 0 R]>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 ${font}>>>>/Contents 4 0 R>>`,
    deflated(`BT /F1 11 Tf 20 800 Td (${text}) Tj ET`),
    ...(options.objects ?? []),
  ];
  const add = (object: string | PdfStream): string => `${objects.push(object)} 0 R`;
  const key = password === undefined ? undefined : keyOf(password);

  let catalog = options.catalog ?? '';
  if (attachment) {
    const file = add(deflated(attachment, '/Type/EmbeddedFile'));
    const name = `<${encrypt(Buffer.from('attachment'), 1, key).toString('hex')}>`;
    catalog += `/Names<</EmbeddedFiles<</Names[${name}<</Type/Filespec/F${name}/EF<</F ${file}>>>>]>>>>`;
  }
  if (script) catalog += `/OpenAction<</S/JavaScript/JS ${add(deflated(script))}>>`;
  objects[0] = `<</Type/Catalog/Pages 2 0 R${catalog}>>`;
  const id = `<${FILE_ID.toString('hex')}>`;
  const security = key ? `/Encrypt ${add(settingsOf(key))}/ID[${id}${id}]` : '';

  let file = '%PDF-1.6\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    const body = typeof object === 'string' ? object : streamOf(object, index + 1, key);
    file += `${index + 1} 0 obj\n${body}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${security}>>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}

function streamOf({ entries, data }: PdfStream, number: number, key?: Buffer): string {
  const stored = entries.includes('/Crypt') ? data : encrypt(data, number, key);
  return `<<${entries}/Length ${stored.length}>>\nstream\n${stored.toString('latin1')}\nendstream`;
}

function keyOf(password: string): Buffer {
  const padded = Buffer.concat([Buffer.from(password), PASSWORD_PADDING], PASSWORD_PADDING.length);
  return stretch([padded, OWNER, PERMISSIONS, FILE_ID], { revision: 4, length: 16 });
}

// /EncryptMetadata stands in the crypt filter, where it has no part in the key. ClamAV takes it
// to have one, and so believes that the file needs a password.
const settingsOf = (key: Buffer): string =>
  '<</CF<</StdCF<</EncryptMetadata false/CFM/AESV2/Length 16>>>>/Filter/Standard/Length 128' +
  `/O<${OWNER.toString('hex')}>/P -4/R 4/StmF/StdCF/StrF/StdCF` +
  `/U<${checkValue(key, 4, FILE_ID).toString('hex').padEnd(64, '0')}>/V 4>>`;

function encrypt(data: Buffer, number: number, key?: Buffer): Buffer {
  if (!key) return data;
  const vector = Buffer.alloc(16, number);
  const cipher = createCipheriv(
    'aes-128-cbc',
    objectKey(key, { number, generation: 0 }, 'sAlT'),
    vector,
  );
  return Buffer.concat([vector, cipher.update(data), cipher.final()]);
}
