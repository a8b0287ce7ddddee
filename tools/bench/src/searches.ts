/** What the search study asks for. Each finds as many documents, up to a page, in both workspaces. */
export const SEARCHES = {
  common: { label: 'a word in every text', q: 'invoice', rows: 50 },
  prefix: { label: 'a prefix of many words', q: 'ba', rows: 50 },
  phrase: { label: 'a phrase in one text of 4', q: '"payment is due"', rows: 50 },
  excluding: { label: 'a common word without another', q: 'invoice -payment', rows: 50 },
  scattered: { label: 'a word in one text of 16', q: 'overdue', rows: 50 },
  old: { label: 'a word in the oldest 100', q: 'archived', rows: 50 },
  rarePhrase: { label: 'a rare phrase of common words', q: '"total invoice"', rows: 1 },
  reference: { label: 'a reference', q: 'INV-2024/7', rows: 1 },
  name: { label: 'a part of one name', q: '0000007', rows: 1 },
  absent: { label: 'a word in no text', q: 'absent', rows: 0 },
  ranked: { label: 'a word in every text, by relevance', q: 'invoice', rows: 50 },
} as const;

export type SearchName = keyof typeof SEARCHES;
export const SEARCH_NAMES = Object.keys(SEARCHES) as SearchName[];

export const SEARCH_SERIES = Object.fromEntries(
  SEARCH_NAMES.flatMap((name) => [
    [`${name}TextsSmall`, `Search of 1,000 texts for ${SEARCHES[name].label}, ms`],
    [`${name}TextsLarge`, 'The same in the large workspace, ms'],
  ]),
) as Record<`${SearchName}Texts${'Small' | 'Large'}`, string>;
