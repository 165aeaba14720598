package io.tagus.fe.server.forward;

import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.Json;
import io.tagus.be.api.flight.NodeTls;
import io.tagus.be.api.flight.Protocol;
import io.tagus.common.TagusException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A connection between two frontends. A message is its length and its JSON. Any thread may send or close. */
final class Link implements AutoCloseable {
    private static final int GREETING_BYTES = 1024;
    private static final int GREETING_MILLIS = 2000;

    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    /** @param layered the socket, or TLS over it. Only the socket itself is closed, since closing TLS waits for a blocked sender */
    private Link(Socket socket, Socket layered) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setSoTimeout(GREETING_MILLIS);
        this.in = new DataInputStream(new BufferedInputStream(layered.getInputStream()));
        this.out = new DataOutputStream(new BufferedOutputStream(layered.getOutputStream()));
    }

    /** A follower's end. */
    static Link call(InetSocketAddress leader, ClusterToken token) throws IOException {
        Socket socket = new Socket();
        try {
            socket.connect(leader, GREETING_MILLIS);
            NodeTls tls = token.tls().orElse(null);
            Link link = new Link(socket, tls == null ? socket : tls.calling(socket, leader.getHostString()));
            link.greet(token, ClusterToken.Role.CALLER);
            link.awaitGreeting(token, ClusterToken.Role.BACKEND);
            return link;
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    /** The leader's end. */
    static Link answer(Socket socket, ClusterToken token) throws IOException {
        NodeTls tls = token.tls().orElse(null);
        Link link = new Link(socket, tls == null ? socket : tls.answering(socket));
        link.awaitGreeting(token, ClusterToken.Role.CALLER);
        link.greet(token, ClusterToken.Role.BACKEND);
        return link;
    }

    private void greet(ClusterToken token, ClusterToken.Role role) throws IOException {
        send(new Message.Greeting(Protocol.VERSION, token.proof(role)));
    }

    private void awaitGreeting(ClusterToken token, ClusterToken.Role role) throws IOException {
        if (!(receive(GREETING_BYTES) instanceof Message.Greeting greeting
                && Protocol.VERSION.equals(greeting.version())
                && token.accepts(role, greeting.proof()))) {
            throw new IOException("The other frontend has another cluster_token or release");
        }
        socket.setSoTimeout(0);
    }

    void send(Message message) throws IOException {
        byte[] json = Json.write(message, Message.class);
        synchronized (out) {
            out.writeInt(json.length);
            out.write(json);
            out.flush();
        }
    }

    Message receive() throws IOException {
        return receive(Protocol.MOST_JSON_BYTES);
    }

    private Message receive(int mostBytes) throws IOException {
        int length = in.readInt();
        if (length < 0 || length > mostBytes) {
            throw new IOException("What the other side sent is no message of a frontend");
        }
        byte[] json = new byte[length];
        in.readFully(json);
        try {
            return Json.read(json, Message.class);
        } catch (TagusException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // There is nothing left to close.
        }
    }
}
