import type { Activity, Overview } from '@mailroom/client';
import type { ReactNode } from 'react';
import type { RouteObject } from 'react-router';
import { useRead } from '../data/use-resource';
import { kindName } from '../jobs/job';
import { useChoice } from '../ui/choices';
import { formatDuration, formatNumber } from '../ui/format';
import { Card, Page } from '../ui/layout';
import { Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { Time } from '../ui/time';
import { Attention, CannotTell } from './attention';
import { Chart } from './chart';
import { Rescans } from './rescans';
import './overview.css';

const RANGES = { '1h': 'Last hour', '24h': 'Last 24 hours', '7d': 'Last 7 days' };

export const OVERVIEW_ROUTES: RouteObject[] = [{ index: true, element: <OverviewPage /> }];

function OverviewPage(): ReactNode {
  const [range, choice] = useChoice('range', 'Period', RANGES);
  const resource = useRead('GET /v1/overview', { query: { range } });
  return (
    <Page title="Overview" lead="How this workspace's work is moving." actions={choice}>
      <Loaded resource={resource}>
        {(overview) => (
          <>
            <Totals overview={overview} />
            {resource.staleSince ? <CannotTell /> : <Attention overview={overview} />}
            <Charts series={overview.series} />
            {overview.backlog.length > 0 && <OpenJobs overview={overview} />}
            {overview.rescans && <Rescans rescans={overview.rescans} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Totals({ overview: { series, backlog } }: { overview: Overview }): ReactNode {
  const sum = (counts: number[]): string => formatNumber(counts.reduce((a, b) => a + b, 0));
  const median = series.findLast(({ medianMs }) => medianMs !== null)?.medianMs ?? null;
  const totals = {
    Clean: sum(series.map(({ clean }) => clean)),
    Blocked: sum(series.map(({ blocked }) => blocked)),
    'Latest median to verdict': median === null ? '–' : formatDuration(median),
    'Open jobs': sum(backlog.map(({ queued, running }) => queued + running)),
  };
  return (
    <dl className="totals">
      {Object.entries(totals).map(([name, value]) => (
        <div key={name} className="card">
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Charts({ series }: { series: Activity[] }): ReactNode {
  const times = series.map(({ startsAt }) => startsAt);
  const of = (name: Exclude<keyof Activity, 'startsAt'>): (number | null)[] =>
    series.map((span) => span[name]);
  const counts = { times, shape: 'bars', format: formatNumber } as const;
  return (
    <>
      <Chart
        {...counts}
        title="Throughput"
        empty="No verdicts in this period"
        series={[
          { name: 'Clean', tone: 'good', values: of('clean') },
          { name: 'Blocked', tone: 'bad', values: of('blocked') },
        ]}
      />
      <div className="columns">
        <Chart
          title="Time to verdict"
          empty="No verdicts in this period"
          shape="lines"
          times={times}
          format={formatDuration}
          series={[
            { name: '95th percentile', tone: 'warn', values: of('p95Ms') },
            { name: 'Median', tone: 'busy', values: of('medianMs') },
          ]}
        />
        <Chart
          {...counts}
          title="Backlog"
          empty="No backlog in this period"
          series={[{ name: 'Most jobs open at once', tone: 'busy', values: of('peakBacklog') }]}
        />
      </div>
    </>
  );
}

function OpenJobs({ overview }: { overview: Overview }): ReactNode {
  return (
    <Card title="Open jobs">
      <Table
        label="Open jobs"
        items={overview.backlog}
        keyOf={({ kind }) => kind}
        columns={{
          Kind: ({ kind }) => <strong>{kindName(kind)}</strong>,
          Queued: ({ queued }) => formatNumber(queued),
          Running: ({ running }) => formatNumber(running),
          Oldest: ({ oldestAt }) => <Time at={oldestAt} />,
        }}
      />
    </Card>
  );
}
