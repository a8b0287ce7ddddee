import { APPS, WORKERS, read } from './fixtures/checkout';
import { describeWith } from './fixtures/describe-with';
import { kustomize } from './fixtures/kustomize';

describeWith('kubectl', 'the network policies and scaling', (kubectl) => {
  let objects;
  const find = (wanted, app) =>
    objects.find(({ kind, metadata }) => kind === wanted && metadata.name === `mailroom-${app}`);

  function policiesOf(workload) {
    const { labels } = workload.spec.template.metadata;
    const selects = ({ matchLabels, matchExpressions = [] }) =>
      Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
      matchExpressions.every(
        ({ key, operator, values }) => values.includes(labels[key]) === (operator === 'In'),
      );
    return objects
      .filter(({ kind, spec }) => kind === 'NetworkPolicy' && selects(spec.podSelector))
      .map(({ metadata }) => metadata.name.replace('mailroom-', ''))
      .sort();
  }

  beforeAll(async () => {
    objects = await kustomize(kubectl, 'docker/kubernetes-example');
  });

  test('traffic is denied both ways, and no rule allows every peer or port', () => {
    const { podSelector, ...deny } = find('NetworkPolicy', 'deny').spec;
    expect(podSelector).toEqual({ matchLabels: { 'app.kubernetes.io/name': 'mailroom' } });
    expect(deny).toEqual({ policyTypes: ['Ingress', 'Egress'] });
    for (const { spec } of objects.filter(({ kind }) => kind === 'NetworkPolicy')) {
      for (const { from, to, ports } of [...(spec.ingress ?? []), ...(spec.egress ?? [])]) {
        expect(from ?? to).not.toHaveLength(0);
        expect(ports).not.toHaveLength(0);
      }
    }
  });

  test.each(APPS)('%s may reach only what it needs', (app) => {
    const own = {
      api: ['callers', 'sign-in'],
      'automation-worker': ['webhooks'],
      reconciler: ['scaler'],
      'scan-worker': ['signatures'],
    };
    const expected = ['database', 'deny', 'dns', 'metrics', 'storage', ...(own[app] ?? [])];
    expect(policiesOf(find('Deployment', app))).toEqual(expected.sort());
  });

  test('the migration may reach only the database', () => {
    expect(policiesOf(find('Job', 'migrate'))).toEqual(['database', 'deny', 'dns']);
  });

  test.each(WORKERS)('%s is woken by each of its kinds, with no credential', (app) => {
    const { kinds } = JSON.parse(read('apps', app, 'manifest.json'));
    const { scaleTargetRef, triggers } = find('ScaledObject', app).spec;
    expect(scaleTargetRef.name).toBe(`mailroom-${app}`);
    expect(triggers).toEqual(
      kinds.map(({ kind }) => ({
        type: 'metrics-api',
        metadata: {
          url: 'http://mailroom-reconciler.mailroom.svc:9464/metrics',
          format: 'prometheus',
          valueLocation: `mailroom_demand_jobs{kind="${kind}"}`,
          targetValue: expect.stringMatching(/^[1-9]\d*$/),
        },
      })),
    );
    expect(find('Deployment', app).spec).not.toHaveProperty('replicas');
  });

  test('only the workers that start work of their own never sleep', () => {
    const awake = WORKERS.filter((app) => find('ScaledObject', app).spec.minReplicaCount > 0);
    expect(awake).toEqual(['automation-worker', 'scan-worker']);
  });
});
