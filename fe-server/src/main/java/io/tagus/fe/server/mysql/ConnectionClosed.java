package io.tagus.fe.server.mysql;

/** The client has gone, or was too slow and has been cut off. Nothing more can be sent to it. */
final class ConnectionClosed extends Exception {
    private static final long serialVersionUID = 1L;

    ConnectionClosed(String reason) {
        super(reason, null, false, false);
    }
}
