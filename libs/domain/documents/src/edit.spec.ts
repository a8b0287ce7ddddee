import fc from 'fast-check';
import { mergePatch } from './fields';

it.each([
  [{ a: 'b' }, { b: 'c' }, { a: 'b', b: 'c' }],
  [{ a: 'b', b: 'c' }, { a: null }, { b: 'c' }],
  [{ a: [{ b: 'c' }] }, { a: [1] }, { a: [1] }],
  [{ a: { b: 'c' } }, { a: { b: 'd', c: null } }, { a: { b: 'd' } }],
  [{ e: null }, { a: 1 }, { e: null, a: 1 }],
  [[1, 2], { a: 'b', c: null }, { a: 'b' }],
  [{}, { a: { bb: { ccc: null } } }, { a: { bb: {} } }],
])('%j patched with %j is %j', (target, patch, result) => {
  expect(mergePatch(target, patch)).toEqual(result);
});

it('a field named __proto__ is a field like any other', () => {
  const text = '{"__proto__":{"admin":true}}';
  expect(JSON.stringify(mergePatch({}, JSON.parse(text)))).toBe(text);
});

it('a patch sent twice changes nothing the second time', () => {
  const json = fc.jsonValue({ stringUnit: fc.constantFrom('a', 'b') });
  fc.assert(
    fc.property(json, json, (target, patch) => {
      const once = mergePatch(target, patch);
      expect(JSON.stringify(mergePatch(once, patch))).toBe(JSON.stringify(once));
    }),
    { seed: 1 },
  );
});
