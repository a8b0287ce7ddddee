export const CLEAN = 'document_version.clean';
export const TEXT_EXTRACTED = 'document_version.text_extracted';
const FACTS = [CLEAN, TEXT_EXTRACTED, 'document_version.blocked'];

const NAME = /^(?=.{2,30}$)[a-z][a-z0-9]*(-[a-z0-9]+)*$/;
const RESERVED = new RegExp(
  [
    // They would take a poison queue, or the container of uploads.
    '(^|-)poison$|^uploads$',
    // The handler's file or class would clash with one that the generated code uses.
    '^(main|buffer|object|promise|reflect|module|job|job-handler|clean-content-job|text-job|skip-job|file-output)$',
  ].join('|'),
);

export interface Options {
  name?: string;
  on?: string[];
  output?: string;
  /** Nx gives an option one word, so the B of `--on A B` arrives here. */
  _?: unknown[];
}

export interface Request {
  kind: string;
  app: string;
  facts: string[];
  /** What the handler opens. A blocked version has nothing to open. */
  reads: 'content' | 'text' | 'nothing';
  output: 'json' | 'file';
}

export function parseRequest({ name, on = [], output = 'json', _: more = [] }: Options): Request {
  const kind = checkedName(name);
  const facts = checkedFacts([...on, ...more.map(String)]);
  const reads = facts.includes(CLEAN)
    ? 'content'
    : facts.includes(TEXT_EXTRACTED)
      ? 'text'
      : 'nothing';

  if (output !== 'json' && output !== 'file') {
    throw new Error(`--output is json or file, not ${JSON.stringify(output)}.`);
  }
  if (output === 'file' && reads === 'nothing') {
    throw new Error('No output of a blocked version is ever served. Leave out --output file.');
  }
  return { kind, app: `${kind}-worker`, facts, reads, output };
}

function checkedName(name: string | undefined): string {
  if (name === undefined) throw new Error('Name the worker, as in: worker word-count --on FACT');
  if (!NAME.test(name)) {
    throw new Error(
      `${JSON.stringify(name)} cannot name a worker. Use 2 to 30 lower-case letters, digits and ` +
        'single hyphens, starting with a letter, as in word-count.',
    );
  }
  if (/(^|-)worker$/.test(name)) {
    throw new Error(`Leave "worker" out of ${name}: the generator adds it to the app's name.`);
  }
  if (RESERVED.test(name)) throw new Error(`The name ${name} is reserved. Choose another.`);
  return name;
}

function checkedFacts(facts: string[]): string[] {
  const unknown = facts.find((fact) => !FACTS.includes(fact));
  if (facts.length > 0 && unknown === undefined) return [...new Set(facts)];
  const fault =
    unknown === undefined ? 'A worker needs a fact.' : `${JSON.stringify(unknown)} is no fact.`;
  throw new Error(`${fault} Give --on one or more of: ${FACTS.join(', ')}.`);
}
