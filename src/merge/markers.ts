const OPENING = "<<<<<<< ";

/** Whether a file holds a whole conflict: an opening, a middle and a closing marker, each starting a line. */
export function hasConflictMarkers(bytes: Uint8Array): boolean {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (!buffer.includes(OPENING)) return false;
  let rest = buffer.toString();
  for (const marker of [/^\uFEFF?<{7} /m, /^={7}$/m, /^>{7} /m]) {
    const at = rest.search(marker);
    if (at < 0) return false;
    rest = rest.slice(at);
  }
  return true;
}
