// Messages as bytes, in the format that messages.py describes, and the boxes that they hold.

const LENGTH_BYTES = 4;

export function encode(text) {
  return new TextEncoder().encode(text);
}

export function fromBase64(text) {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

export function pack(header, payload = []) {
  const spell = (_, value) => (typeof value === "bigint" ? String(value) : value);
  const text = encode(JSON.stringify(header, spell));
  const bytes = new Uint8Array(LENGTH_BYTES + text.length + payload.length);
  new DataView(bytes.buffer).setUint32(0, text.length);
  bytes.set(text, LENGTH_BYTES);
  bytes.set(payload, LENGTH_BYTES + text.length);
  return bytes;
}

export function unpack(bytes) {
  const end = LENGTH_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(LENGTH_BYTES, end)));
  return { ...header, payload: bytes.subarray(end) };
}

export function readBox(numbers) {
  if (!numbers) return null;
  const [x, y, width, height] = numbers.map(BigInt);
  return { x, y, width, height };
}

export function spellBox(box) {
  return box && [box.x, box.y, box.width, box.height];
}
