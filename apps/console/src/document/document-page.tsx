import { hasVerdict, type Document, type Explanation } from '@mailroom/client';
import { useEffect, useRef, type ReactNode } from 'react';
import { Link } from 'react-router';
import { AuditEvents } from '../audit/audit-events';
import { refresh } from '../data/queries';
import { IDLE_MS, LIVE_MS, useResource } from '../data/use-resource';
import { DocumentLink } from '../documents/document-link';
import { VERDICTS, VerdictBadge, whyBlocked } from '../documents/verdict';
import { Cause, isStuck } from '../jobs/cause';
import { isOpen } from '../jobs/job';
import { href } from '../shell/address';
import { useSession } from '../shell/session';
import { formatBytes } from '../ui/format';
import { Card, Page } from '../ui/layout';
import { Loaded, Notice } from '../ui/states';
import { Time } from '../ui/time';
import { UploadProgress } from '../uploads/upload-progress';
import { VersionDrop } from '../uploads/version-drop';
import { Deliveries, Runs } from './automation-results';
import { Chain } from './chain';
import { Children } from './children';
import { Details, Fields, Versions } from './details';
import { DocumentActions } from './document-actions';
import { Jobs } from './jobs';
import { Journey } from './journey';
import { Keeping } from './keeping';
import { Outputs } from './outputs';
import { readDocument } from './read-document';
import { Reader } from './reader/reader';
import './document.css';

const BACK = { href: '/documents', label: 'Documents' };

export function DocumentPage({ id }: { id: string }): ReactNode {
  const { client, isAdmin } = useSession();
  const resource = useResource(
    ['document and story', id],
    (signal) => readDocument(client, id, isAdmin, signal),
    ({ document, jobs }) => (!hasVerdict(document) || jobs.some(isOpen) ? LIVE_MS : IDLE_MS),
  );

  // A new version, a verdict or a job that ends may have left something for the cards to read.
  const current = resource.data?.document.currentVersion;
  const ended = resource.data?.jobs.filter((job) => !isOpen(job)).length;
  const stage = current && [current.id, current.securityStatus, ended].join();
  const lastStage = useRef(stage);
  useEffect(() => {
    if (lastStage.current !== undefined && lastStage.current !== stage) refresh();
    lastStage.current = stage;
  }, [stage]);

  if (resource.data === undefined) {
    return (
      <Page title="Document" back={BACK}>
        <Loaded resource={resource} />
      </Page>
    );
  }
  const { document, story, served } = resource.data;
  const open = served && { ...resource.data, served };
  const { currentVersion: version } = document;
  return (
    <Page
      title={document.name}
      back={BACK}
      actions={<DocumentActions document={document} served={served} />}
      lead={
        <div className="row">
          <span role="status">
            <VerdictBadge version={version} />
          </span>
          <span>
            Version {version.number} · {formatBytes(version.size)} · added{' '}
            <Time at={document.createdAt} />
            {document.parentId !== null && (
              <>
                {' · made from '}
                <DocumentLink id={document.parentId} />
              </>
            )}
          </span>
        </div>
      }
    >
      <Loaded resource={resource}>{() => <Standing document={document} story={story} />}</Loaded>
      <VersionDrop document={document} />
      <UploadProgress documentId={id} />
      {open && <Reader key={open.served.sha256} open={open} />}
      <div className="document">
        <div className="stack">
          <Children document={document} />
          {story ? (
            <Card title="Journey">
              <Journey story={story} current={version} />
            </Card>
          ) : (
            <Jobs documentId={id} />
          )}
          {open && <Outputs key={open.served.sha256} open={open} />}
          {isAdmin && <Runs documentId={id} />}
          {isAdmin && <Deliveries documentId={id} />}
          {isAdmin && (
            <Card
              title="Audit trail"
              actions={<Link to={href('/audit', { documentId: id })}>Filter or export</Link>}
            >
              <AuditEvents filter={{ documentId: id }} withinDocument limit={10} />
            </Card>
          )}
        </div>
        <div className="stack">
          <Fields document={document} />
          <Details document={document} />
          <Versions document={document} />
          <Keeping document={document} />
          {story && <Chain chain={story.chain} documentId={id} />}
        </div>
      </div>
    </Page>
  );
}

/** Why the file cannot be downloaded, if it cannot. */
function Standing({ document, story }: { document: Document; story?: Explanation }): ReactNode {
  const { currentVersion: version, latestCleanVersion } = document;
  if (version.securityStatus === 'clean') return null;
  if (hasVerdict(document)) {
    const isInconclusive =
      version.origin === 'rescan' && ['failed', 'timed_out'].includes(version.securityStatus);
    return (
      <Notice tone={VERDICTS[version.securityStatus].tone}>
        <strong>{isInconclusive ? 'The rescan gave no verdict.' : 'This file is blocked.'}</strong>{' '}
        {whyBlocked(version)}
        {latestCleanVersion !== null && ` Version ${latestCleanVersion} can still be downloaded.`}
      </Notice>
    );
  }
  const diagnosis = story?.jobs.find(({ id }) => id === version.jobId)?.diagnosis;
  return (
    <Notice tone={diagnosis && isStuck(diagnosis) ? 'warn' : 'busy'} role="status">
      {diagnosis ? (
        <Cause diagnosis={diagnosis} />
      ) : (
        `The file ${version.origin === 'rescan' ? 'is being scanned again' : 'is stored, and waits for its verdict'}. If that lasts, an admin can see why here.`
      )}
    </Notice>
  );
}
