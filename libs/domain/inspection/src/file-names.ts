// A desktop runs these when they are opened, whatever their bytes look like.
const RUNS =
  /^(app|application|appref-ms|applescript|bas|bash|bat|cmd|com|command|cpl|csh|desktop|diagcab|dll|exe|gadget|hta|inf|iqy|jar|jnlp|js|jse|ksh|library-ms|lnk|mjs|msc|msi|msp|php|pif|pl|ps1|psd1|psm1|py|pyw|rb|rdp|reg|scf|scpt|scr|sct|searchconnector-ms|settingcontent-ms|sh|slk|url|vb|vbe|vbs|ws|wsc|wsf|wsh|xll|zsh)$/;
// A browser shows these as a page, and runs any script that it finds among the bytes.
const SHOWN_AS_PAGE = /^(htm|html|mht|mhtml|shtml|svg|svgz|xht|xhtml|xsl|xslt)$/;
// Text does what its name says, so for text only names that are known to do nothing will do.
const PLAIN_TEXT =
  /^(|\d+|asc|csv|dat|ics|json|jsonl|log|markdown|md|ndjson|psv|rst|srt|tab|text|tsv|txt|vcf|vtt)$/;

export function isNamedAsProgram(name: string): boolean {
  return RUNS.test(extensionOf(name));
}

export function isNamedAsPage(name: string): boolean {
  return SHOWN_AS_PAGE.test(extensionOf(name));
}

export function isNamedAsPlainText(name: string): boolean {
  return PLAIN_TEXT.test(extensionOf(name));
}

// Windows drops dots and spaces from the end of a name. "Notes of 1. May" has no extension.
function extensionOf(name: string): string {
  return /\.([^.\s]+)[.\s]*$/.exec(name)?.[1]?.toLowerCase() ?? '';
}
