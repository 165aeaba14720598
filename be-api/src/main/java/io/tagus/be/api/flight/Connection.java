package io.tagus.be.api.flight;

import io.grpc.ConnectivityState;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.netty.NettyChannelBuilder;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.common.TagusException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.CallOptions;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightGrpcUtils;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.Result;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The one HTTP/2 connection to a backend, opened when a call needs it. Calls may take any time, as long as the backend
 * keeps answering pings.
 */
final class Connection {
    private final BackendAddress address;
    private final Duration patience;
    private final ManagedChannel channel;
    private final FlightClient client;
    private final Set<Call> calls = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean pinging = new AtomicBoolean();

    Connection(BackendAddress address, ClusterToken token, Duration patience, BufferAllocator allocator) {
        this.address = address;
        this.patience = patience;
        this.channel = NettyChannelBuilder.forAddress(
                        address.host(),
                        address.port(),
                        token.tls().map(NodeTls::forCaller).orElseGet(InsecureChannelCredentials::create))
                .proxyDetector(target -> null)
                .disableServiceConfigLookUp()
                // A retry would send Arrow buffers that have been freed.
                .disableRetry()
                .maxInboundMessageSize(Protocol.MOST_MESSAGE_BYTES)
                .maxInboundMetadataSize(WireErrors.MOST_TRAILER_BYTES)
                .intercept(new Introductions(token))
                .build();
        this.client = FlightGrpcUtils.createFlightClient(allocator, channel);
    }

    Call newCall() {
        // After a failure gRPC refuses calls for up to two minutes. An idle channel connects at once.
        if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
            channel.enterIdle();
        }
        Call call = new Call(address, client, calls::remove);
        calls.add(call);
        return call;
    }

    <Q, A> A send(Command<Q, A> command, Q request) {
        Action action = command.action(request);
        try (Call call = newCall()) {
            return command.answer(call.run(flight -> only(flight.doAction(action))));
        }
    }

    /** Sends a command that takes no time on a healthy backend. If it is late, the backend counts as gone. */
    <Q, A> A sendPromptly(Command<Q, A> command, Q request) {
        Action action = command.action(request);
        try (Call call = newCall()) {
            return command.answer(call.run(flight -> {
                try {
                    return only(
                            flight.doAction(action, CallOptions.timeout(patience.toMillis(), TimeUnit.MILLISECONDS)));
                } catch (FlightRuntimeException e) {
                    if (e.status().code() == FlightStatusCode.TIMED_OUT) {
                        String reason = "it did not answer within %s ms. Check its process and the network."
                                .formatted(patience.toMillis());
                        if (command == Command.PING) {
                            reset(reason);
                        }
                        call.fail(reason);
                    }
                    throw e;
                }
            }));
        }
    }

    private static Result only(Iterator<Result> results) {
        Result result = results.next();
        results.forEachRemaining(more -> {});
        return result;
    }

    /** Pings the backend in the background, if calls are in flight and no ping is. */
    void watch(Executor background) {
        if (!calls.isEmpty() && pinging.compareAndSet(false, true)) {
            background.execute(this::ping);
        }
    }

    private void ping() {
        try {
            sendPromptly(Command.PING, new Command.Nothing());
        } catch (TagusException expected) {
            // Silence has reset the connection. Any other failure reaches the calls by itself.
        } finally {
            pinging.set(false);
        }
    }

    /** Fails the calls in flight. The next call opens a new connection. */
    void reset(String reason) {
        List<Call> doomed = List.copyOf(calls);
        channel.enterIdle();
        doomed.forEach(call -> call.fail(reason));
    }

    /** An open stream's buffers stay valid until its reader closes it. */
    void close(String reason) {
        calls.forEach(call -> call.fail(reason));
        channel.shutdownNow();
    }
}
