import { zipSync } from 'fflate';
import type { Letter } from './letter';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const WORD = `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"`;
const TYPE = 'application/vnd.openxmlformats';
const PICTURE_SIZE = 'cx="2032000" cy="2032000"';

/** The parts that accompany the text in every Word file. */
const COMPANIONS = {
  styles: `<w:styles ${WORD}>
    <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>
    <w:style w:type="paragraph" w:styleId="Title"><w:name w:val="Title"/><w:basedOn w:val="Normal"/>
      <w:rPr><w:sz w:val="32"/></w:rPr></w:style></w:styles>`,
  settings: `<w:settings ${WORD}><w:zoom w:percent="100"/><w:defaultTabStop w:val="720"/></w:settings>`,
  webSettings: `<w:webSettings ${WORD}><w:optimizeForBrowser/><w:allowPNG/></w:webSettings>`,
  fontTable: `<w:fonts ${WORD}><w:font w:name="Calibri"><w:family w:val="swiss"/></w:font></w:fonts>`,
};

const DRAWING = `<w:p><w:r><w:drawing>
  <wp:inline xmlns:wp="${SCHEMAS}/drawingml/2006/wordprocessingDrawing">
    <wp:extent ${PICTURE_SIZE}/><wp:docPr id="1" name="Picture 1"/>
    <a:graphic xmlns:a="${SCHEMAS}/drawingml/2006/main">
      <a:graphicData uri="${SCHEMAS}/drawingml/2006/picture">
        <pic:pic xmlns:pic="${SCHEMAS}/drawingml/2006/picture">
          <pic:nvPicPr><pic:cNvPr id="1" name="image1.png"/><pic:cNvPicPr/></pic:nvPicPr>
          <pic:blipFill><a:blip r:embed="rId1"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
          <pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext ${PICTURE_SIZE}/></a:xfrm>
            <a:prstGeom prst="rect"/></pic:spPr>
        </pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>`;

/** Laid out as Word saves a file: deflated XML parts, and a stored picture. */
export function writeDocx({ title, paragraphs, png }: Letter): Buffer {
  const companions = Object.entries(COMPANIONS);
  const zip = zipSync({
    '[Content_Types].xml': contentTypes(),
    '_rels/.rels': relationships([
      [`${RELATIONSHIPS}/officeDocument`, 'word/document.xml'],
      [`${SCHEMAS}/package/2006/relationships/metadata/core-properties`, 'docProps/core.xml'],
      [`${RELATIONSHIPS}/extended-properties`, 'docProps/app.xml'],
    ]),
    'word/document.xml': xml(`<w:document ${WORD} xmlns:r="${RELATIONSHIPS}"><w:body>
      ${paragraph(title, 'Title')}${DRAWING}${paragraphs.map((text) => paragraph(text)).join('')}
      <w:sectPr><w:pgSz w:w="11906" w:h="16838"/></w:sectPr></w:body></w:document>`),
    'word/_rels/document.xml.rels': relationships([
      [`${RELATIONSHIPS}/image`, 'media/image1.png'],
      ...companions.map(([name]) => [`${RELATIONSHIPS}/${name}`, `${name}.xml`] as const),
    ]),
    'word/media/image1.png': [png, { level: 0 }],
    ...Object.fromEntries(companions.map(([name, body]) => [`word/${name}.xml`, xml(body)])),
    'docProps/core.xml': xml(`<cp:coreProperties xmlns:dc="http://purl.org/dc/elements/1.1/"
      xmlns:cp="${SCHEMAS}/package/2006/metadata/core-properties">
      <dc:title>${title}</dc:title></cp:coreProperties>`),
    'docProps/app.xml': xml(`<Properties xmlns="${SCHEMAS}/officeDocument/2006/extended-properties">
      <Paragraphs>${paragraphs.length}</Paragraphs></Properties>`),
  });
  return Buffer.from(zip);
}

function paragraph(text: string, style = 'Normal'): string {
  return `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
}

function contentTypes(): Buffer {
  const override = (part: string, type: string): string =>
    `<Override PartName="/${part}.xml" ContentType="${TYPE}-${type}+xml"/>`;
  const companions = Object.keys(COMPANIONS).map((name) =>
    override(`word/${name}`, `officedocument.wordprocessingml.${name}`),
  );
  return xml(`<Types xmlns="${SCHEMAS}/package/2006/content-types">
    <Default Extension="png" ContentType="image/png"/>
    <Default Extension="rels" ContentType="${TYPE}-package.relationships+xml"/>
    <Default Extension="xml" ContentType="application/xml"/>
    ${override('word/document', 'officedocument.wordprocessingml.document.main')}
    ${companions.join('')}
    ${override('docProps/core', 'package.core-properties')}
    ${override('docProps/app', 'officedocument.extended-properties')}</Types>`);
}

function relationships(links: (readonly [type: string, target: string])[]): Buffer {
  const items = links.map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${type}" Target="${target}"/>`,
  );
  return xml(
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join('')}</Relationships>`,
  );
}

function xml(body: string): Buffer {
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n';
  return Buffer.from(declaration + body.replaceAll(/>\s+</g, '><'));
}
