// Holds back what a page sends on its sockets. DevTools can stop a request, but not a message.
import { replaceMethods } from "./patch.ts";
import { share } from "./shared.ts";

export const sockets = share("sockets", () => ({
  isBlocked: false,
  /** The URL of each socket that has had a message held back. */
  blockedUrls: new Set<string>(),
}));

export function watchSockets(): void {
  replaceMethods(WebSocket.prototype, "send", (socket, _args, send) => {
    // A socket that is not open sends nothing, and the page may rely on the error that it throws.
    if (sockets.isBlocked && socket.readyState === socket.OPEN) sockets.blockedUrls.add(socket.url);
    else send();
  });
}
