package io.tagus.be.node.flight;

import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.Protocol;

/** Refuses every call without the cluster's proof and this protocol version, before its request is read. */
record Gate(ClusterToken token) implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        if (!token.accepts(ClusterToken.Role.CALLER, headers.get(Protocol.PROOF_HEADER))) {
            return refuse(call, "it has another cluster_token than its caller. Give every node the same one.");
        }
        String version = headers.get(Protocol.VERSION_HEADER);
        if (!Protocol.VERSION.equals(version)) {
            return refuse(call, Protocol.versionMismatch(Protocol.VERSION, version));
        }
        call.setOnReadyThreshold(Protocol.SEND_BUFFER_BYTES);
        // At once, so that an error is vouched for as an answer is.
        Metadata answer = new Metadata();
        Protocol.introduce(answer, token, ClusterToken.Role.BACKEND);
        call.sendHeaders(answer);
        return next.startCall(
                new SimpleForwardingServerCall<>(call) {
                    @Override
                    public void sendHeaders(Metadata alreadySent) {}
                },
                headers);
    }

    private static <Q> ServerCall.Listener<Q> refuse(ServerCall<Q, ?> call, String reason) {
        call.close(Status.UNAUTHENTICATED.withDescription(reason), new Metadata());
        return new ServerCall.Listener<>() {};
    }
}
