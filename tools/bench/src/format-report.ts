import { READINGS } from './measurements/extraction';
import { median } from './median';
import type { Report } from './report';
import { SERIES, type SeriesName } from './series';

/** The report as Markdown, which reads well in a terminal and pastes into the docs. */
export function formatReport(report: Report): string {
  const { processor, cores, memoryGb, system, node } = report.hardware;
  const machine = `${cores} cores of ${processor}, ${memoryGb} GB, ${system}, Node.js ${node}.`;
  const sections = [speeds, processorTimes, studies, targets, extraction];
  return [machine, ...sections.flatMap((section) => section(report))].join('\n\n');
}

function speeds({ plan, medians, rounds }: Report): string[] {
  if (medians.length === 0) return [];
  const rows = medians.map(({ contender, documentsPerSecond, loadedMs, idleMs, storageCalls }) => [
    contender,
    documentsPerSecond.toFixed(1),
    rounds
      .filter((round) => round.contender === contender)
      .map((round) => round.documentsPerSecond.toFixed(0))
      .join(', '),
    loadedMs.toFixed(0),
    idleMs.toFixed(0),
    storageCalls.toFixed(2),
  ]);
  return [
    `${plan.loadCount} files of ${plan.fileBytes / 1000} KB a round, ${plan.clients} clients, ` +
      `${plan.scanConcurrency} scans at once. Real files are ${plan.realFiles.loadCount} PDFs and Word files. ` +
      'Times are medians, from upload to verdict.',
    table(
      [
        'Contender',
        'Documents/s',
        'Each round',
        'Under load, ms',
        'Idle, ms',
        'Storage calls a document',
      ],
      rows,
    ),
  ];
}

function processorTimes({ medians }: Report): string[] {
  const processes = [...new Set(medians.flatMap(({ processorMs }) => Object.keys(processorMs)))];
  if (processes.length === 0) return [];
  const rows = processes.map((name) => [
    name,
    ...medians.map(({ processorMs }) => processorMs[name]?.toFixed(1) ?? ''),
  ]);
  return [table(['Processor ms a document', ...medians.map(({ contender }) => contender)], rows)];
}

function studies({ series = {} }: Report): string[] {
  const short = (value: number): string =>
    String(value < 100 ? Number(value.toPrecision(3)) : Math.round(value));
  const rows = (Object.keys(SERIES) as SeriesName[]).flatMap((name) => {
    const rounds = series[name];
    return rounds ? [[SERIES[name], short(median(rounds)), rounds.map(short).join(', ')]] : [];
  });
  return rows.length === 0 ? [] : [table(['Measure', 'Median', 'Each round'], rows)];
}

function targets({ plan, memory, targets }: Report): string[] {
  if (targets.length === 0) return [];
  const rows = targets.map(({ measure, value, goal, met }) => [
    measure,
    value.toFixed(2),
    goal,
    met ? 'met' : 'MISSED',
  ]);
  const megabytes = (plan.largeFileBytes ?? 0) / 1e6;
  return [
    table(['Mailroom', 'Measured', 'Target', 'Result'], rows),
    ...(memory ? [`Memory is over the upload, scan and download of ${megabytes} MB.`] : []),
  ];
}

function extraction({ extraction }: Report): string[] {
  if (extraction === undefined) return [];
  const header = [
    'Extraction',
    'Pages',
    'Pages/s',
    'Processor s a page',
    'Wrong characters',
    'Peak memory, MB',
  ];
  const rows = extraction.map((speed) => [
    READINGS[speed.reading],
    String(speed.pages),
    (speed.pages / speed.seconds).toFixed(2),
    (speed.processorSeconds / speed.pages).toFixed(3),
    String(speed.wrongCharacters),
    Number.isNaN(speed.peakMb) ? '' : speed.peakMb.toFixed(0),
  ]);
  return [table(header, rows)];
}

function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  return [header, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${widths.map((width, at) => (row[at] ?? '').padEnd(width)).join(' | ')} |`)
    .join('\n');
}
