/** One thing that a dialect or TypeScript says, such as `column job.status`: `text NOT NULL`. */
export interface Trait {
  subject: string;
  /** Missing where only the subject's existence is known. */
  value?: string;
  /** The subject that this is part of. If that is missing, its parts go unreported. */
  partOf?: string;
  at: string;
}

export interface Side {
  name: string;
  traits: Trait[];
}

/** What `claims` says that `other` lacks. */
export function missing(claims: Side, other: Side): string[] {
  const subjects = new Set(other.traits.map(({ subject }) => subject));
  return claims.traits
    .filter(({ subject, partOf }) => !subjects.has(subject) && (!partOf || subjects.has(partOf)))
    .map(
      ({ subject, at }) => `${at}: ${claims.name} has the ${subject}, and ${other.name} does not.`,
    );
}

/** What the two say differently. */
export function differing(claims: Side, other: Side): string[] {
  const values = new Map(other.traits.map(({ subject, value }) => [subject, value]));
  return claims.traits.flatMap(({ subject, value, at }) => {
    const theirs = values.get(subject);
    if (value === undefined || theirs === undefined || value === theirs) return [];
    return `${at}: The ${subject} is ${value} in ${claims.name}, and ${theirs} in ${other.name}.`;
  });
}

export function only({ name, traits }: Side, subjects: RegExp): Side {
  return { name, traits: traits.filter(({ subject }) => subjects.test(subject)) };
}

export const listed = (items: string[]): string => [...new Set(items)].sort().join(', ') || 'none';

export const bare = (name: string): string => name.replace(/^mailroom\./, '');
