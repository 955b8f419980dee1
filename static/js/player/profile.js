// The one capture profile. It is never lowered for a slow connection, because the codec's noise
// would then make entropy a measure of the family's bandwidth. See docs/methods/recording.md.

const VP8 = { mimeType: "video/webm;codecs=vp8" };
const VP9 = { mimeType: "video/webm;codecs=vp9" };
const H264 = [
  // avc3 survives a change of frame size; avc1 is all that Safari offers.
  { mimeType: "video/mp4;codecs=avc3", videoKeyFrameIntervalDuration: 1000 },
  { mimeType: "video/mp4;codecs=avc1", videoKeyFrameIntervalDuration: 1000 },
  { mimeType: "video/mp4" },
];

export const PROFILE = {
  width: 1280,
  height: 720,
  frameRate: 30,
  bitsPerSecond: 5_000_000,
  soundBitsPerSecond: 128_000,
  soundCodecs: ["mp4a.40.2", "opus"],
  chunkMs: 1000,
  // Safari's WebM can come out sideways. Elsewhere, VP8 keeps far more of the motion than H.264.
  formats: navigator.vendor.startsWith("Apple") ? [...H264, VP8, VP9] : [VP8, ...H264, VP9],
};
