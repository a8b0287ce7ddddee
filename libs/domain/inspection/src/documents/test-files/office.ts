import { zipSync } from 'fflate';
import { OPEN_XML } from '../media-types';
import { COMPOUND_FILE_MARK } from '../office/compound-file';

const SCHEMAS = 'http://schemas.openxmlformats.org';

export type Members = Readonly<Record<string, Buffer | string>>;

interface DocxOptions {
  /** Without markup. */
  text?: string;
  /** Adds a VBA project, and leaves the type that of a plain DOCX. */
  macro?: boolean;
  /** More WordprocessingML for the paragraph. */
  runs?: string;
  members?: Members;
}

export function packageOf(members: Members): Buffer {
  const entries = Object.entries(members).map(([name, content]): [string, Uint8Array] => [
    name,
    new Uint8Array(Buffer.from(content)),
  ]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { mtime: '2020-01-02' }));
}

export const contentTypes = (mainPart: string, mainType: string): string =>
  `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
  '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
  `<Override PartName="/${mainPart}" ContentType="${mainType}"/></Types>`;

export const relationship = (type: string, target: string, mode = 'Internal'): string =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" ` +
  `Type="${SCHEMAS}/officeDocument/2006/relationships/${type}" Target="${target}" ` +
  `TargetMode="${mode}"/></Relationships>`;

export function docxWith(options: DocxOptions = {}): Buffer {
  const { text = 'Quarterly report', macro = false, runs = '', members } = options;
  const project = {
    'word/vbaProject.bin': Buffer.from(COMPOUND_FILE_MARK.padEnd(512, '\0'), 'latin1'),
  };
  return packageOf({
    '[Content_Types].xml': contentTypes(
      'word/document.xml',
      `${OPEN_XML}.wordprocessingml.document.main+xml`,
    ),
    '_rels/.rels': relationship('officeDocument', 'word/document.xml'),
    'word/document.xml':
      `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>` +
      `<w:p><w:r><w:t>${text}</w:t></w:r>${runs}</w:p></w:body></w:document>`,
    ...(macro ? project : {}),
    ...members,
  });
}
