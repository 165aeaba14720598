package io.tagus.fe.engine.session;

import java.io.InputStream;

/** The other end of a session, whatever protocol it speaks. */
public interface Client {
    /** Its IP address. */
    String host();

    int port();

    /** Asks for a file of the client's machine. The bytes arrive as they are read, until the statement ends. */
    InputStream requestLocalFile(String name, Execution execution);

    /** Ends the connection. Any thread may call it. */
    void disconnect();
}
