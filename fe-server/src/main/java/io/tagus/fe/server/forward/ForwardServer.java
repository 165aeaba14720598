package io.tagus.fe.server.forward;

import io.tagus.be.api.flight.ClusterToken;
import io.tagus.common.ErrorCode;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.server.port.Workers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/** Takes the statements that followers forward. A connection has threads of its own. */
public final class ForwardServer implements AutoCloseable {
    private static final Logger LOG = LogManager.getLogger(ForwardServer.class);

    private final Engine engine;
    private final ClusterToken token;
    private final BooleanSupplier leads;
    private final LongSupplier mostConnections;
    private final ServerSocket server;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Workers threads = new Workers("tagus-forwarded");

    /** Opens the port, or any free one for port 0. */
    public ForwardServer(
            Engine engine,
            ClusterToken token,
            BooleanSupplier leads,
            LongSupplier mostConnections,
            InetSocketAddress address) {
        this.engine = engine;
        this.token = token;
        this.leads = leads;
        this.mostConnections = mostConnections;
        try {
            this.server = new ServerSocket(address.getPort(), 0, address.getAddress());
        } catch (IOException e) {
            throw ErrorCode.UNAVAILABLE.causedBy(
                    e,
                    "Cannot listen for other frontends on port %s: %s. Stop what uses it, or choose another with frontend_rpc_port.",
                    address.getPort(),
                    e.getMessage());
        }
        threads.execute(this::accept);
    }

    public int port() {
        return server.getLocalPort();
    }

    /** A follower that is turned away tries again, wherever the leader is by then. */
    private void accept() {
        while (!server.isClosed()) {
            try {
                Socket socket = server.accept();
                if (leads.getAsBoolean() && sockets.size() < mostConnections.getAsLong()) {
                    sockets.add(socket);
                    threads.execute(() -> serve(socket));
                } else {
                    socket.close();
                }
            } catch (IOException e) {
                LOG.debug("A frontend's connection was not accepted", e);
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            Link link = Link.answer(socket, token);
            if (link.receive() instanceof Message.Run first) {
                new StandIn(engine, link, first).serve(threads);
            }
        } catch (IOException e) {
            LOG.debug("A frontend's connection ended", e);
        } finally {
            sockets.remove(socket);
        }
    }

    /** Closes the port and every connection, and waits for their statements to end. */
    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.close();
    }
}
