// <input type="file" data-upload-video data-api data-step> sends an existing video for a step.

import { persist, remoteRecording } from "./api.js";

const CHUNK_BYTES = 4 * 2 ** 20;
const LARGEST_BYTES = 2 * 2 ** 30;

async function send(file, { api, step }, say) {
  if (file.size === 0) throw new Error("The file is empty.");
  if (file.size > LARGEST_BYTES) throw new Error("A video may be 2 GB at most.");
  const remote = remoteRecording(api);
  const insist = (attempt) => persist(attempt, (obstacle, why) => obstacle && say(`Waiting for the server… ${why}`));
  const chunks = Math.ceil(file.size / CHUNK_BYTES);
  await insist(() => remote.open({ step, mime_type: file.type }));
  for (let number = 0; number < chunks; number++) {
    say(`Sending: ${Math.round((100 * number) / chunks)}%`);
    const bytes = await file.slice(number * CHUNK_BYTES, (number + 1) * CHUNK_BYTES).arrayBuffer();
    await insist(() => remote.sendChunk(number, bytes));
  }
  await insist(() => remote.complete({ chunks }));
}

let underWay = 0;
addEventListener("beforeunload", (event) => underWay && event.preventDefault());

document.addEventListener("change", async ({ target: input }) => {
  if (!input.matches("[data-upload-video]") || !input.files.length) return;
  const say = (text) => (input.parentElement.querySelector("output").value = text);
  underWay += 1;
  try {
    await send(input.files[0], input.dataset, say);
    say("Sent.");
    if (--underWay === 0) location.reload();
  } catch (error) {
    underWay -= 1;
    say(`Not sent. ${error.message}`);
    input.value = "";
  }
});
