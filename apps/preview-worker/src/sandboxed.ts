import { drawPreview } from '@mailroom/extraction/draw-preview';
import { serve } from '@mailroom/sandbox/child';

serve(drawPreview);
