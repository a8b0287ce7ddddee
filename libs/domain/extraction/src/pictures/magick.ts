import { ConfigurationFiles, MagickError, initializeImageMagick } from '@imagemagick/magick-wasm';
import { Refusal } from '@mailroom/sandbox/child';
import { loadEngine } from '../readers/engine';

// ImageMagick knows some 200 formats, and a few of them are scripts.
const POLICY = `<policymap>
  <policy domain="coder" rights="none" pattern="*"/>
  <policy domain="coder" rights="read|write" pattern="{PNG,JPEG,TIFF,TIFF64,WEBP,HEIC,HEIF,AVIF,GIF,BMP,BMP2,BMP3,GRAY}"/>
</policymap>`;

let started: Promise<void> | undefined;

export function startMagick(): Promise<void> {
  return (started ??= loadEngine('magick.wasm', (wasmBinary) => {
    const configuration = ConfigurationFiles.default;
    configuration.policy.data = POLICY;
    return initializeImageMagick(new Uint8Array(wasmBinary), configuration);
  }));
}

/** Runs ImageMagick on a file, and turns its errors into refusals. */
export function refusing<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof MagickError)) throw error;
    if (/NoDecodeDelegate|NotAuthorized/.test(error.message)) throw new Refusal('unsupported_type');
    const isMemory = /MemoryAllocationFailed|CacheResourcesExhausted/.test(error.message);
    throw new Refusal(isMemory ? 'memory_limit' : 'corrupt');
  }
}
