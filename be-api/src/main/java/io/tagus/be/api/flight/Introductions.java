package io.tagus.be.api.flight;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;

/** Shows the caller's proof and version on every call, and takes no answer from a peer that fails to show its own. */
record Introductions(ClusterToken token) implements ClientInterceptor {
    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel channel) {
        ClientCall<Q, A> call = channel.newCall(method, options.withOnReadyThreshold(Protocol.SEND_BUFFER_BYTES));
        return new SimpleForwardingClientCall<>(call) {
            @Override
            public void start(Listener<A> listener, Metadata headers) {
                Protocol.introduce(headers, token, ClusterToken.Role.CALLER);
                super.start(new Checked<>(listener), headers);
            }
        };
    }

    private final class Checked<A> extends SimpleForwardingClientCallListener<A> {
        private boolean trusted;

        Checked(ClientCall.Listener<A> listener) {
            super(listener);
        }

        /** When a listener throws, gRPC cancels the call and drops its messages. */
        @Override
        public void onHeaders(Metadata headers) {
            if (!token.accepts(ClusterToken.Role.BACKEND, headers.get(Protocol.PROOF_HEADER))) {
                throw new Refusal(unproven());
            }
            String version = headers.get(Protocol.VERSION_HEADER);
            if (!Protocol.VERSION.equals(version)) {
                throw new Refusal(
                        Status.UNAUTHENTICATED.withDescription(Protocol.versionMismatch(version, Protocol.VERSION)));
            }
            trusted = true;
            super.onHeaders(headers);
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            if (status.getCause() instanceof Refusal refusal) {
                super.onClose(refusal.getStatus(), new Metadata());
            } else if (trusted) {
                super.onClose(status, trailers);
            } else {
                super.onClose(status.isOk() ? unproven() : status, new Metadata());
            }
        }
    }

    private static Status unproven() {
        return Status.UNAUTHENTICATED.withDescription(
                "what answers there does not know the cluster_token. Check the address.");
    }

    private static final class Refusal extends StatusRuntimeException {
        private static final long serialVersionUID = 1L;

        Refusal(Status status) {
            super(status);
        }
    }
}
