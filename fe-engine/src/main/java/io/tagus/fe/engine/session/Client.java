package io.tagus.fe.engine.session;

import java.io.InputStream;

/** The other end of a session, whatever protocol it speaks. */
public interface Client {
    /** Its IP address. */
    String host();

    int port();

    /** Asks for a file of the client's machine. The bytes arrive as they are read. */
    InputStream requestLocalFile(String name);

    /** Ends the connection. Any thread may call it. */
    void disconnect();
}
