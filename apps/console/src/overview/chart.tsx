import { useState, type MouseEvent, type ReactNode } from 'react';
import type { Tone } from '../ui/badge';
import { Card } from '../ui/layout';

const HEIGHT = 100;

interface Series {
  name: string;
  tone: Tone;
  /** Null where nothing was measured. */
  values: (number | null)[];
}

interface ChartProps {
  title: string;
  /** Bars are stacked. */
  shape: 'bars' | 'lines';
  times: string[];
  series: Series[];
  format: (value: number) => string;
  empty: string;
}

/** The plot stretches to its box, so the labels are HTML, where they keep their size. */
export function Chart({ title, shape, times, series, format, empty }: ChartProps): ReactNode {
  const [picked, pick] = useState<number>();
  const below = (count: number, x: number): number =>
    series.slice(0, count).reduce((sum, { values }) => sum + (values[x] ?? 0), 0);
  const heights =
    shape === 'bars'
      ? times.map((_, x) => below(series.length, x))
      : series.flatMap(({ values }) => values.map((value) => value ?? 0));
  const highest = Math.max(...heights);
  const top = roundUp(highest);
  const y = (value: number): number => HEIGHT * (1 - value / top);

  const pathOf = ({ values }: Series, index: number): string =>
    values
      .map((value, x) => {
        if (value === null) return '';
        if (shape === 'bars') {
          return `M${x + 0.14} ${y(below(index, x))}h.72V${y(below(index + 1, x))}h-.72z`;
        }
        return `${(values[x - 1] ?? null) === null ? 'M' : 'L'}${x + 0.5} ${y(value)}`;
      })
      .join('');

  // A line of no length draws a dot, so a value with no neighbour shows too.
  const dotsOf = ({ values }: Series): string =>
    values.map((value, x) => (value === null ? '' : `M${x + 0.5} ${y(value)}h0`)).join('');

  const last = times.length - 1;
  const pickUnder = ({ clientX, currentTarget }: MouseEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    pick(Math.min(Math.max(Math.floor(((clientX - left) / width) * times.length), 0), last));
  };
  const valueAt = ({ values }: Series, x: number): string => {
    const value = values[x] ?? null;
    return value === null ? 'none' : format(value);
  };
  const spoken = series.map((each) => `${each.name} ${valueAt(each, picked ?? last)}`).join(', ');

  return (
    <Card title={title}>
      <div className="chart">
        <div className="legend" aria-hidden="true">
          {series.map((each) => (
            <span key={each.name} className={each.tone}>
              {each.name} {picked !== undefined && <b>{valueAt(each, picked)}</b>}
            </span>
          ))}
          {picked !== undefined && <small>{timeLabel(times, picked)}</small>}
        </div>
        <div className="scale" aria-hidden="true">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{value === 0 ? 0 : highest > 0 && format(value)}</span>
          ))}
        </div>
        <div
          className="plot"
          onClick={pickUnder}
          onPointerMove={pickUnder}
          onPointerLeave={({ pointerType }) => {
            if (pointerType === 'mouse') pick(undefined);
          }}
        >
          <svg
            viewBox={`0 0 ${times.length} ${HEIGHT}`}
            preserveAspectRatio="none"
            aria-hidden="true"
          >
            {picked !== undefined && <rect x={picked} width="1" height={HEIGHT} />}
            <path
              className="grid"
              d={[0, 50, 100].map((at) => `M0 ${at}H${times.length}`).join('')}
            />
            {series.map((each, index) => (
              <g key={each.name} className={`${shape} ${each.tone}`}>
                <path d={pathOf(each, index)} />
                {shape === 'lines' && <path className="dots" d={dotsOf(each)} />}
              </g>
            ))}
          </svg>
          {highest === 0 && <small>{empty}</small>}
          {/* A native slider gives the keyboard and screen readers each value in turn. */}
          <input
            type="range"
            max={last}
            value={picked ?? last}
            aria-label={`${title}, by time`}
            aria-valuetext={`${timeLabel(times, picked ?? last)}: ${spoken}`}
            onChange={({ target }) => pick(target.valueAsNumber)}
            onFocus={() => pick(picked ?? last)}
            onBlur={() => pick(undefined)}
          />
        </div>
        <div className="times" aria-hidden="true">
          <span>{timeLabel(times, 0)}</span>
          <span>{timeLabel(times, Math.floor(times.length / 2))}</span>
          <span>Now</span>
        </div>
      </div>
    </Card>
  );
}

/** The next round number whose half is whole too. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  const steps = power === 1 ? [2, 4, 6, 8] : [1, 1.2, 1.6, 2, 3, 4, 6, 8];
  return power * (steps.find((step) => step * power >= value) ?? 10);
}

function timeLabel(times: string[], index: number): string {
  const hours = (Date.parse(times.at(-1) ?? '') - Date.parse(times[0] ?? '')) / 3_600_000;
  const options: Intl.DateTimeFormatOptions = { hour: 'numeric', minute: '2-digit' };
  if (hours > 24) {
    options.month = 'short';
    options.day = 'numeric';
  } else if (hours > 1) {
    options.weekday = 'short';
  }
  return new Date(times[index] ?? '').toLocaleString(undefined, options);
}
