import fc from 'fast-check';
import { decodeBytes, parseQuery } from './client-text';

it('any text in UTF-8 arrives as it was sent, in a header or a query', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (name) => {
      expect(decodeBytes(Buffer.from(name).toString('latin1'))).toBe(name);
      expect(parseQuery(new URLSearchParams({ name }).toString()).name).toBe(name);
    }),
    { seed: 1 },
  );
});

it('a query in Windows-1252, or with a bare percent sign, keeps its characters', () => {
  expect(parseQuery('name=caf%E9+%80+100%.pdf').name).toBe('café € 100%.pdf');
});
