const fill = (lines: string[]): string[] =>
  Array.from({ length: 45 }, (_, index) => lines[index % lines.length] ?? '');

export const ENGLISH = fill([
  'The parcel left the northern depot on Monday, and was signed for at the front desk.',
  'Invoice INV-2024/001 of 12 March comes to 1,250.00, of which 310.45 is still open.',
  'William will settle all utility bills, little by little, from his office in Illinois.',
  'The committee accepts the modern terms of clause 11.3, but returns both claims.',
  'Please quote account 3704 0044 0532 whenever you write to billing@example.com.',
]);

export const SIX_LANGUAGES = fill([
  'The parcel left the northern depot on Monday, and was signed for at the front desk.',
  'Überweisen Sie den fälligen Betrag für die größere Lieferung an Herrn Müller.',
  'Le reçu a été envoyé près de la forêt, où son frère fête déjà Noël.',
  'El señor Muñoz pagó la habitación el miércoles, y el último envío llegará mañana.',
  'La città è più bella, perché lunedì sarà festa e così si può partire.',
  'A informação não está disponível: você receberá três cartões após a reunião.',
]);
