package io.tagus.fe.server.mysql;

import io.netty.channel.Channel;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.ssl.SslContext;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.server.port.Port;
import io.tagus.fe.server.port.Workers;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/** Listens for MySQL clients. */
public final class MysqlServer implements AutoCloseable {
    public static final Setting<Long> MAX_CONNECTIONS = Setting.number(
                    "qe_max_connection", 1024, 1, 65_536, "The most MySQL connections at a time.")
            .asMutable();
    public static final Setting<Long> LOGIN_TIMEOUT = Setting.number(
                    "login_timeout_second", 10, 1, 3600, "How long a client may take over each step of its login.")
            .asMutable();
    static final Setting<Long> MAX_PREPARED = Setting.number(
            "max_prepared_stmt_count", 4096, 0, 1 << 20, "The most prepared statements of one connection.");
    public static final List<Setting<?>> SETTINGS =
            List.of(MAX_CONNECTIONS, LOGIN_TIMEOUT, MAX_PREPARED, Tls.CERTIFICATE, Tls.KEY, Tls.REQUIRED);

    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(128 << 10, 256 << 10);
    private final Engine engine;
    private final Settings settings;
    private final RandomGenerator random;
    private final Tls tls;
    private final Workers workers = new Workers("tagus-connection");
    private final Port port =
            new Port("tagus-network", Math.max(1, Runtime.getRuntime().availableProcessors() / 4), workers);
    private final AtomicInteger connections = new AtomicInteger();

    /** @param random makes login nonces, so it must be unpredictable */
    public MysqlServer(Engine engine, Settings settings, Tls tls, RandomGenerator random) {
        this.tls = tls;
        this.engine = engine;
        this.settings = settings;
        this.random = random;
    }

    /** Opens the port, or any free one for port 0, and returns the address. */
    public InetSocketAddress listen(InetSocketAddress address) {
        return new InetSocketAddress(address.getAddress(), port.listen(address, "port", "--port", this::accept));
    }

    /** Closes the port and every connection, and waits for their statements to end. */
    @Override
    public void close() {
        port.close();
    }

    private void accept(Channel channel) {
        channel.config().setWriteBufferWaterMark(UNSENT_BYTES);
        Wire wire = new Wire(channel);
        SslContext certificate = tls.context();
        if (certificate != null) {
            channel.pipeline().addLast(new TlsSwitch(certificate));
        }
        channel.pipeline().addLast(new PacketDecoder(wire::packetLimit), wire);
        Link link = Link.over(wire);
        long limit = settings.get(MAX_CONNECTIONS);
        if (connections.incrementAndGet() > limit) {
            connections.decrementAndGet();
            link.replies()
                    .refusal(ErrorCode.TOO_MANY_CONNECTIONS.error(
                            "Too many connections: the limit is %s. Close some, or raise %s.",
                            limit, MAX_CONNECTIONS.name()));
            link.writer().flush();
            wire.closeAfterWrites();
            return;
        }
        Login login = new Login(link, random, Duration.ofSeconds(settings.get(LOGIN_TIMEOUT)), tls);
        Connection connection = new Connection(engine, link, login, settings.get(MAX_PREPARED));
        channel.closeFuture().addListener(closed -> workers.execute(connection::abandon));
        workers.execute(() -> {
            try {
                connection.run();
            } finally {
                connections.decrementAndGet();
            }
        });
    }
}
