import { spawnSync } from 'node:child_process';
import { at, read } from './fixtures/checkout';
import { describeWith } from './fixtures/describe-with';

describeWith('actionlint', 'the GitHub workflow', (actionlint) => {
  const WORKFLOW = '.github/workflows/ci.yml';
  const lint = (input) =>
    spawnSync(actionlint, ['-stdin-filename', WORKFLOW, '-'], {
      cwd: at(),
      input,
      encoding: 'utf8',
    });

  test('is valid', () => {
    expect(lint(read(WORKFLOW))).toMatchObject({ stdout: '', status: 0 });
  });

  test('would be refused if its matrix read an output that no job sets', () => {
    const broken = read(WORKFLOW).replace('outputs.apps)', 'outputs.missing)');
    expect(lint(broken)).toMatchObject({ stdout: expect.stringContaining('"missing"'), status: 1 });
  });
});
