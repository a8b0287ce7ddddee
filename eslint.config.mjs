import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import jest from 'eslint-plugin-jest';
import globals from 'globals';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.spec.ts'];

// Each layer may import itself and the layers after it. Nothing imports an app.
const LAYERS = ['domain', 'substrate', 'adapter'];
const tags = (layers) => layers.map((layer) => `layer:${layer}`);
const allow = (layer, layers) => ({
  sourceTag: `layer:${layer}`,
  onlyDependOnLibsWithTags: tags(layers),
});
const boundaries = (alsoAllowed) => [
  'error',
  {
    // The test kit is built on the libs whose tests use it.
    ignoredCircularDependencies: [['testing', '*']],
    // The client's own switch between Node and browsers.
    allow: ['#platform'],
    depConstraints: [
      allow('app', [...LAYERS, ...alsoAllowed]),
      ...LAYERS.map((layer, index) => allow(layer, [...LAYERS.slice(index), ...alsoAllowed])),
      // The console knows only the public API.
      { sourceTag: 'layer:page', onlyDependOnLibsWithTags: ['public-api'] },
      allow('testing', [...LAYERS, 'testing']),
      allow('tool', [...LAYERS, 'tool', 'testing']),
    ],
  },
];

export default typescript.config(
  { ignores: ['dist', '.nx', '.mailroom', '.programs', 'coverage'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    plugins: { '@nx': nx },
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'SpreadElement > :matches(ObjectExpression, ArrayExpression)',
          message: 'Write the members in place.',
        },
        {
          selector:
            'VariableDeclarator[id.type="ArrayPattern"][init.type="ArrayExpression"]:not([init.elements.0.type="SpreadElement"])',
          message: 'Declare each name by itself.',
        },
      ],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@nx/enforce-module-boundaries': boundaries([]),
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      // Nest and TypeORM declare their option objects as classes.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    // The client is compiled with the DOM's types too, and those need its assertions.
    files: ['libs/client/src/**/*.ts'],
    rules: { '@typescript-eslint/no-unnecessary-type-assertion': 'off' },
  },
  {
    // Fixtures are typed like source, but only tests import them.
    files: ['**/fixtures/**/*.ts'],
    rules: { '@nx/enforce-module-boundaries': boundaries(['testing', 'tool']) },
  },
  {
    files: TESTS,
    extends: [typescript.configs.recommended, jest.configs['flat/recommended']],
    rules: {
      '@nx/enforce-module-boundaries': boundaries(['testing', 'tool']),
      '@typescript-eslint/no-unused-vars': ['error', { varsIgnorePattern: '^_$' }],
      'jest/expect-expect': ['error', { assertFunctionNames: ['expect', 'expect*'] }],
    },
  },
);
