import { format, isDateFormat } from 'numfmt';

// Excel shows its short date as the reader's country writes it. This order means one day everywhere.
const DATE = 'yyyy-mm-dd';
const EAST_ASIAN_DATES = [27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58];
const BUILT_IN: Record<number, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  5: '#,##0;(#,##0)',
  6: '#,##0;(#,##0)',
  7: '#,##0.00;(#,##0.00)',
  8: '#,##0.00;(#,##0.00)',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  14: DATE,
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: `${DATE} h:mm`,
  32: 'h:mm',
  33: 'h:mm:ss',
  37: '#,##0;(#,##0)',
  38: '#,##0;(#,##0)',
  39: '#,##0.00;(#,##0.00)',
  40: '#,##0.00;(#,##0.00)',
  41: '#,##0;(#,##0)',
  42: '#,##0;(#,##0)',
  43: '#,##0.00;(#,##0.00)',
  44: '#,##0.00;(#,##0.00)',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
  ...Object.fromEntries(EAST_ASIAN_DATES.map((id) => [id, DATE])),
};
const MAX_PATTERN_CHARACTERS = 255;
const DAYS_FROM_1900_TO_1904 = 1462;
const DURATION = /\[(h+|m+|s+)\]/i;

/** How a workbook shows its numbers. */
export class NumberFormats {
  startsIn1904 = false;
  private readonly patterns = new Map<number, string>();
  private readonly styles: number[] = [];

  define(id: number, pattern: string): void {
    if (pattern.length <= MAX_PATTERN_CHARACTERS) this.patterns.set(id, pattern);
  }

  addStyle(formatId: number): void {
    this.styles.push(formatId);
  }

  show(value: number, style: number): string {
    const id = this.styles[style] ?? 0;
    const pattern = this.patterns.get(id) ?? BUILT_IN[id] ?? 'General';
    // Excel would cut a barcode to 4.00638E+12, which nobody could search for.
    const plain = String(Number(value.toPrecision(15)));
    if (/^(general|@|)$/i.test(pattern)) return plain;
    const isShifted = this.startsIn1904 && isDateFormat(pattern) && !DURATION.test(pattern);
    const shown = isShifted ? value + DAYS_FROM_1900_TO_1904 : value;
    return format(pattern, shown, { throws: false, invalid: plain, nbsp: false }).trim();
  }
}
