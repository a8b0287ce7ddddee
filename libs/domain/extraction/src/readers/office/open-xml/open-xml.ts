import { Refusal } from '@mailroom/sandbox/child';
import type { Draft } from '../../draft';
import { Package } from '../package';
import { writePart } from './part-text';
import { Relationships } from './relationships';

const USUAL_MAIN_PARTS = ['word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml'];

export async function writeOpenXml(
  bytes: Buffer,
  draft: Draft,
  writeEmbedded: (bytes: Buffer, name: string, place: Draft) => Promise<void>,
): Promise<void> {
  const zip = await Package.open(bytes, draft);
  const named = (await Relationships.of(zip, '')).targets('officeDocument');
  const main = [...named, ...USUAL_MAIN_PARTS].find((name) => zip.has(name));
  if (main === undefined) throw new Refusal('corrupt');
  const related = await Relationships.of(zip, main);

  if (related.targets('worksheet', 'chartsheet').length > 0) {
    await (await import('./workbook')).writeWorkbook(zip, main, related, draft);
  } else if (related.targets('slide', 'slideMaster').length > 0) {
    await writeSlides(zip, main, related, draft);
  } else {
    await writeDocument(zip, main, related, draft);
  }
  for (const { member, name, place } of zip.embedded)
    await writeEmbedded(await zip.read(member), name, place);
}

/** A document has no pages until it is laid out, so only the author's page breaks divide it. */
async function writeDocument(
  zip: Package,
  main: string,
  related: Relationships,
  draft: Draft,
): Promise<void> {
  for (const part of related.targets('header')) await writePart(zip, part, draft.margin());
  await writePart(zip, main, draft.section());
  for (const part of related.targets('footnotes', 'endnotes', 'comments')) {
    await writePart(zip, part, draft.inset());
  }
  for (const part of related.targets('footer')) await writePart(zip, part, draft.margin());
}

async function writeSlides(
  zip: Package,
  main: string,
  related: Relationships,
  draft: Draft,
): Promise<void> {
  const slides = new Set<string>();
  await zip.walk(main, {
    open(element) {
      const slide = related.namedBy(element);
      if (element.name === 'sldId' && slide) slides.add(slide.target);
    },
  });
  for (const [index, slide] of [...slides].entries()) {
    if (index > 0) draft.breakPage();
    const remarks = (await Relationships.of(zip, slide)).targets('notesSlide', 'comments');
    for (const part of [slide, ...remarks]) await writePart(zip, part, draft.inset());
  }
}
