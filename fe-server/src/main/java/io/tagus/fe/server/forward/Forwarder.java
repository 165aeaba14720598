package io.tagus.fe.server.forward;

import io.netty.util.NetUtil;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.Peer;
import io.tagus.fe.cluster.frontend.Frontends;
import io.tagus.fe.engine.Leader;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.Result;
import io.tagus.fe.engine.session.Session;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A follower's way to the leader. While there is none, as during a failover, a statement waits for one. */
public final class Forwarder implements Leader {
    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

    private final Frontends frontends;
    private final ClusterToken token;
    private final Duration patience;
    private final Set<Conversation> open = ConcurrentHashMap.newKeySet();

    /** @param patience how long a statement waits for a leader */
    public Forwarder(Frontends frontends, ClusterToken token, Duration patience) {
        this.frontends = frontends;
        this.token = token;
        this.patience = patience;
    }

    @Override
    public boolean isElsewhere(Session session) {
        return session.transaction() instanceof Conversation || !frontends.leads();
    }

    @Override
    public Optional<Result> forward(Execution execution, String sql, List<@Nullable Object> values) {
        Optional<Conversation> conversation = execution.session().transaction() instanceof Conversation begun
                ? Optional.of(begun)
                : withLeader(execution::checkCancelled, this::begin);
        return conversation.map(leader -> leader.run(execution, sql, values));
    }

    @Override
    public Optional<String> httpAuthority() {
        return withLeader(
                () -> {},
                leader -> NetUtil.toSocketAddressString(
                        leader.address().host(), leader.address().httpPort()));
    }

    /** Ends the waits for a leader that has been replaced. One that is paused never closes its connections. */
    public void abandonOutdated() {
        long epoch = frontends.epoch();
        open.stream().filter(conversation -> conversation.epoch() < epoch).forEach(Conversation::close);
    }

    private Conversation begin(Frontends.Member leader) throws IOException {
        Peer.Address address = leader.address();
        Conversation conversation = new Conversation(
                Link.call(new InetSocketAddress(address.host(), address.rpcPort()), token),
                leader.epoch(),
                open::remove);
        open.add(conversation);
        return conversation;
    }

    @FunctionalInterface
    private interface Attempt<T> {
        T with(Frontends.Member leader) throws IOException;
    }

    /** Empty if this frontend leads, or comes to meanwhile. */
    private <T> Optional<T> withLeader(Runnable checkCancelled, Attempt<T> attempt) {
        long deadline = System.nanoTime() + patience.toNanos();
        String obstacle = "no frontend leads";
        while (!frontends.leads()) {
            checkCancelled.run();
            Frontends.Member leader = frontends.leader().orElse(null);
            if (leader != null) {
                try {
                    return Optional.of(attempt.with(leader));
                } catch (IOException e) {
                    obstacle = "the leader at %s, port %s, does not answer, or has another cluster_token%s"
                            .formatted(
                                    leader.address().host(),
                                    leader.address().rpcPort(),
                                    e instanceof SSLException ? " or TLS failed (" + e.getMessage() + ")" : "");
                }
            }
            if (System.nanoTime() - deadline > 0) {
                throw ErrorCode.UNAVAILABLE.error(
                        "The statement was not run, because %s. See SHOW FRONTENDS.", obstacle);
            }
            LockSupport.parkNanos(RETRY_PAUSE.toNanos());
        }
        return Optional.empty();
    }
}
