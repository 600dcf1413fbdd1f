// The game's WebSockets, by number. `crates/angry_balls/src/platform/browser/socket.rs` is the other side.
// A hidden page gets no frames, so it answers no ping, and the server ends its connection.

/** @typedef {{ socket?: WebSocket, unsent: string[], unread: string[], code?: number, reason: string }} Line */

/** @type {Map<number, Line>} */
const lines = new Map();
let count = 0;

/** @param {string} address */
export function open_socket(address) {
  /** @type {Line} */
  const line = { unsent: [], unread: [], reason: "" };
  try {
    const socket = (line.socket = new WebSocket(address));
    socket.onopen = () => line.unsent.splice(0).forEach((text) => socket.send(text));
    socket.onmessage = ({ data }) => line.unread.push(String(data));
    socket.onclose = ({ code, reason }) => Object.assign(line, { code, reason });
  } catch (error) {
    Object.assign(line, { code: 0, reason: String(error) });
  }
  lines.set(++count, line);
  return count;
}

/** @param {number} number @param {string} text */
export function send_text(number, text) {
  const line = lines.get(number);
  if (line?.socket?.readyState === WebSocket.OPEN) line.socket.send(text);
  else line?.unsent.push(text);
}

/** @param {number} number */
export const next_text = (number) => lines.get(number)?.unread.shift();

/** @param {number} number */
export const close_code = (number) => lines.get(number)?.code;

/** @param {number} number */
export const close_reason = (number) => lines.get(number)?.reason ?? "";

/** @param {number} number */
export function drop_socket(number) {
  lines.get(number)?.socket?.close();
  lines.delete(number);
}
