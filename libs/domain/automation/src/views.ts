import { runSummaries } from './runs';
import { automationSummaries } from './stored-rules';

export const automationViews = [automationSummaries, runSummaries];
