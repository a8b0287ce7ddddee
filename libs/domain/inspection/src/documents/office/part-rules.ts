import type { Activity } from '../activity';
import type { XmlVisitor } from '../xml';

/** Judges one XML part of a package, as it is walked. */
export interface PartJudge extends XmlVisitor {
  activity(): Activity;
}

export interface PartChecks {
  /** Members that are active by their name alone. */
  activeMember: RegExp;
  judge(): PartJudge;
}

const ACTIVE_FUNCTION = /(?<!\w)(DDE|WEBSERVICE|CALL|REGISTER(\.ID)?|EXEC|RTD)\s*\(/i;

/** Whether a cell's formula starts a program, as `cmd|'/c calc'!A0` does, or calls out. */
export function isActiveFormula(formula: string): boolean {
  // Quoted text, sheet names and a table's column names may hold any character.
  const code = formula.replace(/"[^"]*"|'[^']*'|\[[^[\]]*\]/g, '');
  return code.includes('|') || ACTIVE_FUNCTION.test(code);
}
