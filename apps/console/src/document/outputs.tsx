import type { Kind } from '@mailroom/client';
import type { ReactNode } from 'react';
import { hasCode } from '../data/errors';
import { saveFile } from '../data/save-file';
import { useRead, type Resource } from '../data/use-resource';
import { saveByLink } from '../documents/download-button';
import { isOpen, kindName } from '../jobs/job';
import { useSession } from '../shell/session';
import { Badge } from '../ui/badge';
import { ActionButton } from '../ui/controls';
import { formatNumber, plural } from '../ui/format';
import { Card } from '../ui/layout';
import { visible } from '../ui/name';
import { Loaded } from '../ui/states';
import type { OpenDocument } from './read-document';
import { whyNot } from './reasons';
import { useOutput, useText, type Output } from './use-output';

const OUTPUT = 'GET /v1/documents/{id}/versions/{number}/outputs/{kind}';
const MOST_CHARACTERS = 20_000;

interface RowProps {
  open: OpenDocument;
  kind: Kind;
}

const ROWS: Record<Kind['output'], (props: RowProps) => ReactNode> = {
  text: TextRow,
  json: JsonRow,
  documents: DocumentsRow,
  file: FileRow,
};

/** What each worker made of the file, or why it made nothing. */
export function Outputs({ open }: { open: OpenDocument }): ReactNode {
  const kinds = useRead('GET /v1/kinds', {}, Infinity);
  return (
    <Card title="Outputs">
      <Loaded resource={kinds}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="muted">No worker that makes outputs is installed.</p>
          ) : (
            <ul className="rows outputs">
              {items.map((kind) => {
                const Row = ROWS[kind.output];
                return <Row key={kind.kind} open={open} kind={kind} />;
              })}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

function TextRow(props: RowProps): ReactNode {
  return (
    <OutputRow {...props} output={useText(props.open)}>
      {(pages) => <small>{plural(pages.length, 'page')} of text, shown above.</small>}
    </OutputRow>
  );
}

function useJson({ open, kind: { kind } }: RowProps): Resource<Output<unknown>> {
  const { client } = useSession();
  return useOutput(open, kind, async (path, signal): Promise<unknown> => {
    const response = await client.call(OUTPUT, { path: { ...path, kind }, signal });
    return response.json();
  });
}

function JsonRow(props: RowProps): ReactNode {
  const { kind } = props.kind;
  const show = (value: unknown): ReactNode => {
    const json = JSON.stringify(value, null, 2);
    return (
      <>
        <pre tabIndex={0} role="group" aria-label={`Output of ${kindName(kind)}`}>
          {visible(json.slice(0, MOST_CHARACTERS))}
        </pre>
        {json.length > MOST_CHARACTERS && (
          <div className="row spread">
            <small>These are its first {formatNumber(MOST_CHARACTERS)} characters.</small>
            <button type="button" onClick={() => saveFile(new Blob([json]), `${kind}.json`)}>
              Download all
            </button>
          </div>
        )}
      </>
    );
  };
  return (
    <OutputRow {...props} output={useJson(props)}>
      {show}
    </OutputRow>
  );
}

function DocumentsRow(props: RowProps): ReactNode {
  return (
    <OutputRow {...props} output={useJson(props)}>
      {(value) => (
        <small>It made {plural((value as { documents: [] }).documents.length, 'document')}.</small>
      )}
    </OutputRow>
  );
}

function FileRow(props: RowProps): ReactNode {
  const { client } = useSession();
  const { open } = props;
  const { kind } = props.kind;
  const output = useOutput(open, kind, async (path, signal) => {
    // A range past the end tells that the file is there, and puts no download in the audit trail.
    const headers = { Range: `bytes=${Number.MAX_SAFE_INTEGER}-` };
    await client
      .call(OUTPUT, { path: { ...path, kind }, headers, signal })
      .catch((error: unknown) => {
        if (!hasCode(error, 'range_not_satisfiable')) throw error;
      });
  });
  return (
    <OutputRow {...props} output={output}>
      {() => (
        <div className="row">
          <small>It made a file.</small>
          <ActionButton
            aria-label={`Download ${kindName(kind)}`}
            run={() =>
              saveByLink(client, open.document.id, { version: open.served.number, output: kind })
            }
          >
            Download
          </ActionButton>
        </div>
      )}
    </OutputRow>
  );
}

interface OutputRowProps<Value> extends RowProps {
  output: Resource<Output<Value>>;
  children: (value: Value) => ReactNode;
}

function OutputRow<Value>({ open, kind, output, children }: OutputRowProps<Value>): ReactNode {
  const { client } = useSession();
  const name = kindName(kind.kind);
  const path = { id: open.document.id, kind: kind.kind };
  const job = open.jobs.findLast((each) => each.kind === kind.kind);
  const verb = output.data?.state === 'ready' ? 'Run again' : 'Run';

  const show = (made: Output<Value>): ReactNode => {
    if (made.state === 'ready') return children(made.value);
    return <small>{made.state === 'pending' ? 'It is on its way.' : whyNot(made.reason)}</small>;
  };
  return (
    <li>
      <div className="row spread">
        <h3>{name}</h3>
        {job && isOpen(job) && (
          <Badge tone="busy">{job.status === 'running' ? 'Running' : 'Queued'}</Badge>
        )}
        {kind.requestable && (
          <ActionButton
            aria-label={`${verb}: ${name}`}
            run={(intent) =>
              client.call('POST /v1/documents/{id}/outputs/{kind}', { path, ...intent })
            }
            done={`${name} is queued.`}
          >
            {verb}
          </ActionButton>
        )}
      </div>
      <Loaded resource={output}>{show}</Loaded>
    </li>
  );
}
