import { runsCode } from '../links';
import { attributeOf, type XmlElement } from '../xml';
import { isActiveFormula, type PartChecks } from './part-rules';

const ACTIVE_ELEMENT =
  /^(module|execute-macro|object-ole|applet|plugin|floating-frame|dde-(source|link|connection|connection-decl))$/;
const OUTSIDE_PACKAGE = /^([a-z][\w+.-]*:|[\\/])|(^|[\\/])\.\.[\\/]/i;
const REMOTE = /^(?!file:\/{3}[^\\/])([a-z][\w+.-]+:|[\\/]{2})/i;
// What these name is opened by a click, or never.
const LINKS = /^(a|area-\w+|button|event-listener|form)$/;

export const OPEN_DOCUMENT_RULES: PartChecks = {
  activeMember: /(^|\/)scripts\/.*[^/]$/,
  judge() {
    let isActive = false;
    let isInScript = false;
    return {
      open(element) {
        isInScript = element.name === 'script';
        isActive ||= isActiveElement(element);
      },
      // LibreOffice writes an empty <office:script> into documents that have no macro.
      text(text) {
        isActive ||= isInScript && text.trim() !== '';
      },
      close() {
        isInScript = false;
      },
      activity: () => (isActive ? 'active' : 'inert'),
    };
  },
};

function isActiveElement(element: XmlElement): boolean {
  if (ACTIVE_ELEMENT.test(element.name)) return true;
  if (
    element.name === 'event-listener' &&
    /^(execute|verb)$/.test(attributeOf(element, 'action'))
  ) {
    return true;
  }
  return element.attributes.some(([name, value]) => {
    if (name === 'macro-name') return true;
    // Between the rows of an inline array, OpenFormula too has a bar.
    if (name === 'formula') return isActiveFormula(value.replaceAll('|', ';'));
    if (name !== 'href') return false;
    if (runsCode(value) || element.name === 'script') return true;
    if (LINKS.test(element.name)) return false;
    return (element.name === 'template' ? REMOTE : OUTSIDE_PACKAGE).test(value.trim());
  });
}
