// The socket to the decoder: one request in flight, the latest of each kind waiting behind it.

const BY_URGENCY = ["point", "hover", "branch", "ladder"];
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

export class Channel {
  #waiting = new Map();
  #flying = null;
  #socket;
  #retry;
  #closed = false;

  constructor(root, onStatus) {
    this.url = new URL(`${root}/decode`, location.href).href.replace(/^http/, "ws");
    this.onStatus = onStatus;
    this.#connect(FIRST_RETRY_MS);
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /** Whether the latest point has yet to be answered. */
  get isBehind() {
    return this.#waiting.has("point") || this.#flying?.kind === "point";
  }

  /** `onReply` is not called if a later request of the same kind overtakes this one. */
  ask(kind, request, onReply) {
    this.#waiting.set(kind, { kind, request, onReply });
    this.#send();
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#socket.close();
  }

  #send() {
    const kind = BY_URGENCY.find((each) => this.#waiting.has(each));
    if (this.#flying || !kind || !this.isOpen) return;
    this.#flying = this.#waiting.get(kind);
    this.#waiting.delete(kind);
    this.#socket.send(JSON.stringify(this.#flying.request));
  }

  #connect(delay) {
    this.#socket = new WebSocket(this.url);
    this.#socket.onopen = () => {
      delay = FIRST_RETRY_MS;
      this.onStatus();
      this.#send();
    };
    this.#socket.onmessage = ({ data }) => {
      const answered = this.#flying;
      this.#flying = null;
      this.#send(); // first, so that the server decodes while the page is drawn
      answered.onReply(JSON.parse(data));
    };
    this.#socket.onclose = () => {
      if (this.#closed) return;
      const lost = this.#flying;
      this.#flying = null;
      if (lost && !this.#waiting.has(lost.kind)) this.#waiting.set(lost.kind, lost);
      this.onStatus();
      this.#retry = setTimeout(() => this.#connect(Math.min(2 * delay, LONGEST_RETRY_MS)), delay);
    };
  }
}
