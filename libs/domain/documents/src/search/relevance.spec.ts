import { RANKED_TOGETHER, pageByRelevance } from './relevance';

test.each([300, 1000])(
  'pages of %i reach every match once, the best of each group first',
  async (limit) => {
    const matches = Array.from({ length: 2.5 * RANKED_TOGETHER }, (_, n) => ({
      id: String(9999 - n),
      createdAt: new Date(9999 - n),
      hits: [{ isInName: false, hits: 1 + (n % 7), size: 100, part: 0 }],
    }));
    const isAfter = (match, after) =>
      !after ||
      match.createdAt < after.createdAt ||
      (+match.createdAt === +after.createdAt && match.id < after.id);
    const find = async (count, after) =>
      matches.filter((match) => isAfter(match, after)).slice(0, count);
    const best = (group) => group.sort((a, b) => b.hits[0].hits - a.hits[0].hits);
    const expected = [0, 1000, 2000].flatMap((at) => best(matches.slice(at, at + 1000)));

    const seen = [];
    for (let more = true; more;) {
      const page = await pageByRelevance(find, { limit, after: seen.at(-1) });
      seen.push(...page.rows);
      more = page.more;
      matches.unshift({ ...matches[0], id: 'later', createdAt: new Date(20_000) });
    }

    expect(seen.map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
  },
);
