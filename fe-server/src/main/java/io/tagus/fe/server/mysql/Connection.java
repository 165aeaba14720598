package io.tagus.fe.server.mysql;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.Failures;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.engine.session.Variables;
import java.util.Optional;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/** The life of one connection, on a thread of its own: a login, then commands until either side ends it. */
final class Connection implements Runnable {
    private static final Logger LOG = LogManager.getLogger(Connection.class);

    private final Engine engine;
    private final Link link;
    private final Login login;
    private final long mostPrepared;
    private final long id;
    private volatile @Nullable Session session;

    Connection(Engine engine, Link link, Login login, long mostPrepared) {
        this.mostPrepared = mostPrepared;
        this.engine = engine;
        this.link = link;
        this.login = login;
        this.id = engine.newConnectionId();
    }

    @Override
    public void run() {
        try {
            Optional<LoginRequest> next = Optional.of(login.greet(id, engine.autocommitsByDefault()));
            for (boolean again = false; next.isPresent(); again = true) {
                LoginRequest request = next.get();
                next = serve(request, login.authenticate(request, engine, again));
            }
        } catch (ConnectionClosed e) {
            LOG.debug("Connection {} ended: {}", id, e.getMessage());
        } catch (RuntimeException | Error e) {
            TagusException error = Failures.forClient(e);
            LOG.info("Closing connection {} from {}: {}", id, link.host(), error.getMessage());
            link.replies().error(error);
            link.writer().flush();
        } finally {
            link.wire().closeAfterWrites();
        }
    }

    /** Cancels what the connection is running, once its client has gone. */
    void abandon() {
        Session current = session;
        if (current != null) {
            current.kill("the client has disconnected");
        }
    }

    /** Runs one session. Returns the request for the next, if the client changes its user. */
    private Optional<LoginRequest> serve(LoginRequest request, User user) throws ConnectionClosed {
        RemoteClient client = new RemoteClient(link, request.capabilities());
        try (Session opened = engine.connect(id, user, client);
                Commands commands = new Commands(engine, opened, client, link, request.capabilities(), mostPrepared)) {
            session = opened;
            if (!request.database().isEmpty()) {
                engine.use(opened, request.database());
            }
            link.wire().setPacketLimit((int) opened.variables().number(SystemVariables.MAX_ALLOWED_PACKET));
            link.replies().ok(Replies.Status.of(opened));
            while (true) {
                PayloadReader in = nextCommand(opened.variables());
                int command = in.u8();
                if (command == Commands.QUIT) {
                    return Optional.empty();
                }
                if (command == Commands.CHANGE_USER) {
                    return Optional.of(LoginRequest.ofChangeUser(in, request.capabilities()));
                }
                try {
                    commands.run(command, in);
                } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
                    link.replies().error(Failures.forClient(e));
                }
            }
        } finally {
            session = null;
        }
    }

    private PayloadReader nextCommand(Variables variables) throws ConnectionClosed {
        link.push(variables.seconds(SystemVariables.NET_WRITE_TIMEOUT), Wire.UNCANCELLABLE);
        Packet packet = link.exchange(variables.seconds(SystemVariables.WAIT_TIMEOUT));
        if (packet.firstSequence() != 0) {
            throw ErrorCode.UNKNOWN_COMMAND.error("Got packets out of order");
        }
        return new PayloadReader(packet.payload());
    }
}
