/** The facts about a version. */
export const FACTS = {
  clean: 'document_version.clean',
  blocked: 'document_version.blocked',
  textExtracted: 'document_version.text_extracted',
} as const;

/** The fact that a kind has stored its output. */
export const outputFact = (kind: string): string => `output.${kind}`;
