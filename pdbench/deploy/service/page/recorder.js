// Records uncompressed samples. MediaRecorder would compress them, which changes a voice's shimmer.

const SILENT_PEAK = 0.001;
const CLIPPED_SHARE = 0.01;
const STALLED_MS = 4000;

const CAUSES = {
  NotAllowedError: "The microphone is blocked. Allow it for this site in the browser's settings and try again, or upload a file.",
  NotFoundError: "No microphone was found. Connect one, or upload a file.",
  NotReadableError: "Another app is using the microphone. Close it and try again.",
};

/** Why this browser cannot record here, if it cannot. */
export function obstacle() {
  if (!window.isSecureContext) {
    return "Browsers allow the microphone only over HTTPS, and this page came over plain HTTP. Open it at an https:// address, or upload a file.";
  }
  if (!navigator.mediaDevices || !window.AudioWorkletNode) return "This browser cannot record. Update it, or upload a file.";
  return "";
}

/** A WAV file of the next seconds. `show` is given the seconds left, and the level from 0 to 1. */
export async function record(seconds, show, signal) {
  const context = new AudioContext(); // before any waiting: iOS allows it only within the tap
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia({
      audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 1 },
    });
    await context.audioWorklet.addModule("worklet.js");
    await context.resume();
    const samples = await capture(context, stream, seconds, show, signal);
    check(samples);
    return wav(samples, context.sampleRate);
  } catch (error) {
    throw new Error(CAUSES[error.name] ?? error.message);
  } finally {
    stream?.getTracks().forEach((track) => track.stop());
    context.close();
  }
}

function capture(context, stream, seconds, show, signal) {
  if (signal.aborted) throw new Error("");
  const samples = new Float32Array(seconds * context.sampleRate);
  const tap = new AudioWorkletNode(context, "tap");
  context.createMediaStreamSource(stream).connect(tap).connect(context.destination); // the tap puts out silence
  return new Promise((resolve, reject) => {
    const stalled = () => reject(new Error("The recording was interrupted. Keep this page open and try again."));
    const timer = setTimeout(stalled, seconds * 1000 + STALLED_MS);
    signal.addEventListener("abort", () => reject(new Error("")));
    let filled = 0;
    let level = 0;
    tap.port.onmessage = ({ data }) => {
      const block = data.subarray(0, samples.length - filled);
      samples.set(block, filled);
      filled += block.length;
      level = Math.max(peak(block), level * 0.98);
      show((samples.length - filled) / context.sampleRate, Math.max(0, 1 + Math.log10(level) / 3)); // −60 to 0 dB
      if (filled === samples.length) {
        tap.port.onmessage = null;
        clearTimeout(timer);
        resolve(samples);
      }
    };
  });
}

function peak(samples) {
  return samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
}

function check(samples) {
  if (peak(samples) < SILENT_PEAK) {
    throw new Error("Nothing was heard. Check that the microphone is not muted or covered, and try again.");
  }
  if (samples.filter((sample) => Math.abs(sample) > 0.999).length > CLIPPED_SHARE * samples.length) {
    throw new Error("That was too loud for the microphone. Hold it further away and try again.");
  }
}

/** 32-bit floats, so that a quiet recording loses nothing to rounding. */
function wav(samples, rate) {
  const field = (Type, ...values) => Type.from(values);
  return new Blob([
    "RIFF", field(Uint32Array, 36 + samples.byteLength), "WAVE",
    "fmt ", field(Uint32Array, 16), field(Uint16Array, 3, 1), field(Uint32Array, rate, 4 * rate), field(Uint16Array, 4, 32),
    "data", field(Uint32Array, samples.byteLength), samples,
  ]);
}
