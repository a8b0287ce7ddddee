import { APPS, read } from './fixtures/checkout';
import { describeWith } from './fixtures/describe-with';
import { kustomize } from './fixtures/kustomize';

describeWith('kubectl', 'the Kubernetes manifests', (kubectl) => {
  let objects;
  const ofKind = (wanted) => objects.filter(({ kind }) => kind === wanted);
  const podOf = (name) =>
    objects.find(({ metadata, spec }) => metadata.name === `mailroom-${name}` && spec.template).spec
      .template.spec;
  const containersOf = (pod) => [...(pod.initContainers ?? []), ...pod.containers];
  const setting = (container, wanted) => container.env.find(({ name }) => name === wanted).value;

  beforeAll(async () => {
    objects = await kustomize(kubectl, 'docker/kubernetes');
  });

  test('every app has a Deployment that runs its image', () => {
    const names = ofKind('Deployment').map(({ metadata }) => metadata.name);
    expect(names.sort()).toEqual(APPS.map((app) => `mailroom-${app}`));
    for (const app of APPS) {
      expect(podOf(app).containers).toMatchObject([{ image: `mailroom/${app}` }]);
    }
  });

  test('each selector picks out the pods of one app', () => {
    const workloads = [...ofKind('Deployment'), ...ofKind('Job')];
    for (const { metadata, spec } of objects.filter(({ spec }) => spec.selector)) {
      const wanted = Object.entries(spec.selector.matchLabels ?? spec.selector);
      const selected = workloads.filter(({ spec }) =>
        wanted.every(([label, value]) => spec.template.metadata.labels[label] === value),
      );
      expect(selected.map((workload) => workload.metadata.name)).toEqual([metadata.name]);
    }
  });

  test.each(APPS)('%s gets its own Secret alone, as files that follow a rotation', (app) => {
    const pod = podOf(app);
    const [container] = pod.containers;
    expect(pod.volumes.filter((volume) => !volume.emptyDir)).toEqual([
      { name: 'secrets', secret: { secretName: `mailroom-${app}`, defaultMode: 0o440 } },
    ]);
    // An exact match, since a subPath mount is never updated.
    expect(
      containersOf(pod).flatMap(({ volumeMounts }) =>
        volumeMounts.filter(({ name }) => name === 'secrets'),
      ),
    ).toEqual([{ name: 'secrets', mountPath: setting(container, 'SECRETS_DIR'), readOnly: true }]);
    expect(JSON.stringify(pod)).not.toMatch(/secretRef|secretKeyRef/);
  });

  test.each(APPS)('%s is probed, and has time to drain', (app) => {
    const { containers, terminationGracePeriodSeconds } = podOf(app);
    const [container] = containers;
    expect(container).toMatchObject({
      ports: expect.arrayContaining([{ name: 'operations', containerPort: 9464 }]),
      livenessProbe: { httpGet: { path: '/healthz', port: 'operations' } },
      readinessProbe: { httpGet: { path: '/readyz', port: 'operations' } },
    });
    const preStop = container.lifecycle?.preStop.sleep.seconds ?? 0;
    const drain = Number(setting(container, 'DRAIN_SECONDS'));
    expect(terminationGracePeriodSeconds).toBeGreaterThan(preStop + drain);
  });

  test.each([...APPS, 'migrate'])('every container of %s is unprivileged and limited', (name) => {
    const pod = podOf(name);
    const amounts = { cpu: expect.anything(), memory: expect.anything() };
    expect(pod).toMatchObject({
      automountServiceAccountToken: false,
      securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    });
    for (const { securityContext, resources, volumeMounts } of containersOf(pod)) {
      expect(securityContext).toEqual({
        allowPrivilegeEscalation: false,
        readOnlyRootFilesystem: true,
        capabilities: { drop: ['ALL'] },
      });
      expect(resources).toMatchObject({ requests: amounts, limits: amounts });
      expect(pod.volumes.map(({ name }) => name)).toEqual(
        expect.arrayContaining(volumeMounts.map(({ name }) => name)),
      );
    }
  });

  test('each scan-worker has its own clamd, which starts after the signatures arrive', () => {
    const { containers, initContainers } = podOf('scan-worker');
    const sidecar = { restartPolicy: 'Always', startupProbe: expect.anything() };
    expect(initContainers).toMatchObject([
      { name: 'freshclam', ...sidecar },
      { name: 'clamd', ...sidecar },
    ]);
    const { hostname, port } = new URL(setting(containers[0], 'CLAMD_URL'));
    expect(read('docker/clamd.conf')).toContain(`TCPAddr ${hostname}\nTCPSocket ${port}\n`);
  });
});
