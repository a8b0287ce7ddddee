import { worst, type Activity } from '../activity';
import { runsCode } from '../links';
import { attributeOf, type XmlElement } from '../xml';
import { Fields } from './fields';
import { isActiveFormula, type PartJudge, type PartChecks } from './part-rules';

const ACTIVE_RELATIONSHIP =
  /\/(vbaProject\w*|wordVbaData|xl(Intl)?Macrosheet|oleObject|control|activeXControl\w*|connections|webextension\w*|extensibility|attachedToolbars)$/i;
const ACTIVE_CONTENT_TYPE = /vbaProject|vbaData|macrosheet|activeX|oleObject/i;
const ACTIVE_ELEMENTS = new Set(['OLEObject', 'oleObj', 'oleObject', 'oleLink', 'ddeLink', 'ocx']);
const FORMULA_ELEMENTS = new Set(['f', 'formula', 'formula1', 'formula2', 'definedName']);
const ACTIVE_SLIDE_ACTION = /^ppaction:\/\/(program|macro|ole)/i;
// Word records the template that a document was made from. One on the author's disk fetches nothing.
const LOCAL_TEMPLATE = /^(file:\/{3})?([a-z]:[\\/]|Users\/)[^:]*$|^[^\\/:]+\.dot[xm]?$/i;

export const OPEN_XML_RULES: PartChecks = {
  activeMember: /(^|\/)(vbaproject[^/]*\.bin$|activex\/.|macrosheets\/.)/,
  judge: () => new OpenXmlJudge(),
};

class OpenXmlJudge implements PartJudge {
  private isActive = false;
  private readonly fields = new Fields();
  private current = '';
  private formula = '';

  open(element: XmlElement): void {
    this.current = element.name;
    this.isActive ||= isActiveElement(element);
    if (element.name === 'fldSimple') {
      this.fields.begin();
      this.fields.instruct(attributeOf(element, 'instr'));
      this.fields.end();
    } else if (element.name === 'fldChar') {
      const kind = attributeOf(element, 'fldCharType');
      if (kind === 'begin') this.fields.begin();
      else if (kind === 'separate') this.fields.separate();
      else this.fields.end();
    }
  }

  text(text: string): void {
    const isInstruction =
      this.current === 't' ? this.fields.isInInstruction : this.current === 'instrText';
    if (isInstruction) this.fields.instruct(text);
    else if (FORMULA_ELEMENTS.has(this.current)) this.formula += text;
  }

  close(): void {
    if (this.formula) this.isActive ||= isActiveFormula(this.formula);
    this.formula = '';
    this.current = '';
  }

  activity(): Activity {
    return worst(this.isActive ? 'active' : 'inert', this.fields.endAll());
  }
}

function isActiveElement(element: XmlElement): boolean {
  switch (element.name) {
    case 'Relationship':
      return isActiveRelationship(element);
    case 'Override':
      return ACTIVE_CONTENT_TYPE.test(attributeOf(element, 'ContentType'));
    case 'hlinkClick':
    case 'hlinkHover':
    case 'hlinkMouseOver':
      return ACTIVE_SLIDE_ACTION.test(attributeOf(element, 'action').trim());
    default:
      return ACTIVE_ELEMENTS.has(element.name);
  }
}

function isActiveRelationship(relationship: XmlElement): boolean {
  // A second attribute of the same name, under a prefix, could stand in for the real one.
  const names = relationship.attributes.map(([name]) => name).filter((name) => name !== 'xmlns');
  if (new Set(names).size < names.length) return true;

  const type = attributeOf(relationship, 'Type').trim();
  const target = attributeOf(relationship, 'Target').trim();
  if (ACTIVE_RELATIONSHIP.test(type)) return true;
  if (type.endsWith('/hyperlink')) return runsCode(target);
  // What Word writes for a picture whose link it has dropped.
  if (target === 'NULL') return false;
  const isExternal =
    /external/i.test(attributeOf(relationship, 'TargetMode')) ||
    /^([a-z][\w+.-]*:|[\\/]{2})/i.test(target);
  return isExternal && !(type.endsWith('/attachedTemplate') && LOCAL_TEMPLATE.test(target));
}
