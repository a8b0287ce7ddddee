import { problem } from '../fixtures/client';
import { useInstallation } from '../fixtures/installation';

const POLICY = '/v1/upload-policy';
const NO_POLICY = { allowedTypes: null, allowActiveContent: true };
const installation = useInstallation();
const change = (client, patch) => client.send('PATCH', POLICY, JSON.stringify(patch));

let workspace, member, admin;
beforeEach(async () => {
  ({ member, admin } = workspace = await installation.workspace());
});

it("is an admin's to read and change, one field at a time, in one workspace", async () => {
  const stranger = (await installation.workspace()).admin;
  const allowedTypes = ['application/pdf', 'image/*'];

  await change(admin, { allowedTypes: ['Application/PDF', 'image/*', 'application/pdf'] });
  const changed = await change(admin, { allowActiveContent: false });

  expect(changed.json).toEqual({ allowedTypes, allowActiveContent: false });
  expect((await stranger.get(POLICY)).json).toEqual(NO_POLICY);
  expect(await member.get(POLICY)).toMatchObject(problem(403, 'admin_required'));
  expect(await change(member, NO_POLICY)).toMatchObject(problem(403, 'admin_required'));
  expect((await admin.get(POLICY)).json).toEqual(changed.json);
  expect((await change(admin, NO_POLICY)).json).toEqual(NO_POLICY);
});

it('refuses a bad patch whole, and names the cause', async () => {
  const flaws = [
    [{ allowedTypes: 'application/pdf' }, 'must be a list'],
    [{ allowedTypes: [] }, 'or null'],
    [{ allowedTypes: Array(201).fill('a/b') }, '1 to 200'],
    [{ allowedTypes: [7] }, 'only text'],
    [{ allowedTypes: ['image/png', '.pdf'] }, '".pdf", which is not a media type'],
    [{ allowedTypes: ['text/plain; charset=utf-8'] }, 'not a media type'],
    [{ allowedTypes: ['application/vnd.*'] }, 'not a media type'],
    [{ allowedTypes: ['*/*'] }, 'set it to null'],
    [{ allowedTypes: ['image/JPG'] }, '"image/jpeg"'],
    [{ allowedTypes: ['image/*'], allowActiveContent: 'no' }, 'true or false'],
    [{ allowActiveContent: null }, 'true or false'],
    [{ allowTypes: null }, 'no field "allowTypes"'],
  ];

  for (const [patch, cause] of flaws) {
    const { json } = await change(admin, patch);
    expect(json).toMatchObject({ status: 400, detail: expect.stringContaining(cause) });
  }
  expect((await admin.get(POLICY)).json).toEqual(NO_POLICY);
});

it('a rejected file is refused, listed, counted and explained as such', async () => {
  await change(admin, { allowedTypes: ['application/pdf'] });
  const document = await member.upload();
  const path = `/v1/documents/${document.id}`;

  await workspace.scan(document);

  expect((await member.get(`${path}/content`)).json).toMatchObject({
    status: 403,
    code: 'content_blocked',
    reason: 'type_not_allowed',
    detail: expect.stringContaining('upload policy'),
  });
  expect((await member.get('/v1/documents?securityStatus=rejected')).json.items).toMatchObject([
    { id: document.id, currentVersion: { securityStatus: 'rejected', reason: 'type_not_allowed' } },
  ]);
  const { series } = (await admin.get('/v1/overview')).json;
  expect(series.filter(({ blocked }) => blocked > 0)).toMatchObject([{ clean: 0, blocked: 1 }]);
  expect((await admin.get(`${path}/explain`)).json.diagnosis.nextStep).toContain(POLICY);
});

it('text/csv allows plain text that is named so, and no other file', async () => {
  await change(admin, { allowedTypes: ['text/csv'] });
  const statusOf = async (content, name) => {
    const { id } = await workspace.uploadClean(content, name);
    return (await member.get(`/v1/documents/${id}`)).json.currentVersion.securityStatus;
  };

  expect(await statusOf('a,b', 'Export.CSV')).toBe('clean');
  expect(await statusOf('a,b', 'export.txt')).toBe('rejected');
  expect(await statusOf('<html></html>', 'export.csv')).toBe('rejected');
});

it('the type that the scan found is the one that is judged, shown and served', async () => {
  await change(admin, { allowedTypes: ['image/*'] });
  const document = await member.upload('pixels that read as text');
  const path = `/v1/documents/${document.id}`;
  const link = await member.post(
    `${path}/links`,
    JSON.stringify({ expiresIn: 60, disposition: 'inline' }),
  );

  await workspace.scan(document, { status: 'clean' }, { contentType: 'image/tiff' });

  const { headers } = await member.get(new URL(link.json.url).pathname);
  expect(document.currentVersion.contentType).toBe('text/plain');
  expect((await member.get(path)).json.currentVersion.contentType).toBe('image/tiff');
  expect(headers['content-type']).toBe('image/tiff');
  expect(headers['content-disposition']).toMatch(/^inline/);
});
