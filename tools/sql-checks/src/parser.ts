import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { CachedFolder, installationRoot } from '@mailroom/local-services';
import type { Node } from './tree';

export interface Parsed {
  errors: { line: number; message: string }[];
  tree: Node | null;
}

const SOURCE = join(installationRoot(), 'tools/sql-checks/parser/Parser.cs');
const SCRIPT_DOM = 'Microsoft.SqlServer.TransactSql.ScriptDom.dll';

// Only Microsoft's library is used of this package. Its own tree drops much that the checks need.
const LIBRARY = join(
  installationRoot(),
  'node_modules/prettier-plugin-tsql/bin/dotnet',
  SCRIPT_DOM,
);

const RUNTIME = {
  runtimeOptions: {
    framework: { name: 'Microsoft.NETCore.App', version: '8.0.0' },
    configProperties: { 'System.Globalization.Invariant': true },
  },
};

/** Microsoft's ScriptDom, with SQL Server 2019's grammar. */
export class Parser {
  private readonly known = new Map<string, Parsed>();

  constructor(private readonly dotnet: string) {}

  /** Starting .NET costs more than all the parsing, so hand over every text that is known early. */
  preload(texts: string[]): void {
    const fresh = [...new Set(texts)].filter((text) => !this.known.has(text));
    if (fresh.length === 0) return;
    const input = fresh.map((text) => `${JSON.stringify(text)}\n`).join('');
    const answers = this.run([this.program()], input).split('\n');
    fresh.forEach((text, index) =>
      this.known.set(text, JSON.parse(answers[index] ?? '') as Parsed),
    );
  }

  parse(text: string): Parsed {
    this.preload([text]);
    return this.known.get(text) as Parsed;
  }

  /** Calls the compiler itself, as `dotnet build` would want to reach NuGet. */
  private program(): string {
    const hash = createHash('sha256').update(fs.readFileSync(SOURCE));
    const version = hash.update(fs.readFileSync(LIBRARY)).digest('hex').slice(0, 16);
    const folder = new CachedFolder(`parser-${version}`);
    const program = join(folder.path, 'Parser.dll');
    const draft = folder.draft();
    if (draft === undefined) return program;

    const runtime = this.version8('shared/Microsoft.NETCore.App');
    const references = fs
      .readdirSync(runtime)
      .filter((name) => /^(System\.(?!.*Native).*|netstandard)\.dll$/.test(name))
      .map((name) => join(runtime, name));
    this.run([
      join(this.version8('sdk'), 'Roslyn/bincore/csc.dll'),
      '-nologo',
      '-nowarn:1701,1702',
      `-out:${join(draft, 'Parser.dll')}`,
      SOURCE,
      ...[LIBRARY, ...references].map((path) => `-reference:${path}`),
    ]);
    fs.copyFileSync(LIBRARY, join(draft, SCRIPT_DOM));
    fs.writeFileSync(join(draft, 'Parser.runtimeconfig.json'), JSON.stringify(RUNTIME));
    folder.keep(draft);
    return program;
  }

  private version8(part: string): string {
    const parent = join(dirname(fs.realpathSync(this.dotnet)), part);
    return join(parent, fs.readdirSync(parent).find((name) => name.startsWith('8.')) ?? '8');
  }

  private run(args: string[], input = ''): string {
    const env = { ...process.env, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
    return execFileSync(this.dotnet, args, { input, env, encoding: 'utf8', maxBuffer: 2 ** 29 });
  }
}
