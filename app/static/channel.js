// The socket to the decoder: one request in flight, the latest of each kind waiting behind it.

const BY_URGENCY = ["point", "hover", "branch", "ladder"];
const LEAST_GAP_MS = 8; // keeps a fast mouse within a public server's rate
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

export class Channel {
  #waiting = new Map();
  #flying = null;
  #socket;
  #retry;
  #sentAt = -Infinity;
  #delayed;
  #closed = false;
  #lost = false;
  map = null; // the token of the map that questions are about

  /** `onLost` should get a new token, from a server that has restarted or has forgotten us. */
  constructor(root, { onStatus, onLost }) {
    this.url = new URL(`${root}/decode`, location.href).href.replace(/^http/, "ws");
    Object.assign(this, { onStatus, onLost });
    this.#connect(FIRST_RETRY_MS);
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN && !this.#lost;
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

  useMap(map) {
    if (map === this.map) return;
    [this.map, this.#lost] = [map, false];
    this.onStatus();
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
    const early = this.#sentAt + LEAST_GAP_MS - performance.now();
    clearTimeout(this.#delayed);
    if (early > 0) {
      this.#delayed = setTimeout(() => this.#send(), Math.ceil(early));
      return;
    }
    this.#sentAt = performance.now();
    this.#flying = this.#waiting.get(kind);
    this.#waiting.delete(kind);
    this.#socket.send(JSON.stringify({ ...this.#flying.request, map: this.map }));
  }

  #takeBack() {
    const unanswered = this.#flying;
    this.#flying = null;
    if (unanswered && !this.#waiting.has(unanswered.kind)) this.#waiting.set(unanswered.kind, unanswered);
  }

  #recover() {
    if (!this.#lost || this.#closed) return;
    this.onLost();
    setTimeout(() => this.#recover(), LONGEST_RETRY_MS);
  }

  #connect(delay) {
    this.#socket = new WebSocket(this.url);
    this.#socket.onopen = () => {
      delay = FIRST_RETRY_MS;
      this.onStatus();
      this.#send();
    };
    this.#socket.onmessage = ({ data }) => {
      const [answered, reply] = [this.#flying, JSON.parse(data)];
      if (reply.lost) {
        this.#takeBack();
        this.#lost = reply.lost === this.map;
        this.#recover();
        this.onStatus();
      } else this.#flying = null;
      this.#send(); // first, so that the server decodes while the page is drawn
      if (!reply.lost) answered.onReply(reply);
    };
    this.#socket.onclose = () => {
      if (this.#closed) return;
      this.#takeBack();
      this.onStatus();
      this.#retry = setTimeout(() => this.#connect(Math.min(2 * delay, LONGEST_RETRY_MS)), delay);
    };
  }
}
