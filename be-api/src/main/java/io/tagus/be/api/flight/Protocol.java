package io.tagus.be.api.flight;

import io.grpc.Metadata;
import io.tagus.be.api.query.Fragment;
import org.jspecify.annotations.Nullable;

/** What both ends of a connection agree on, besides the {@link Command}s. docs/transport.md describes it. */
public final class Protocol {
    /** Raise it when a release changes any request or answer. Peers of different versions refuse each other. */
    public static final String VERSION = "3";

    public static final Metadata.Key<String> VERSION_HEADER =
            Metadata.Key.of("tagus-protocol", Metadata.ASCII_STRING_MARSHALLER);
    public static final Metadata.Key<byte[]> PROOF_HEADER =
            Metadata.Key.of("tagus-proof-bin", Metadata.BINARY_BYTE_MARSHALLER);

    /** The limit of a request's or an answer's JSON. Rows and files are streamed, and have none. */
    public static final int MOST_JSON_BYTES = 256 << 20;

    /** The limit of a message, which leaves room for Flight's own fields. */
    public static final int MOST_MESSAGE_BYTES = MOST_JSON_BYTES + (1 << 20);

    /** How much a stream queues for the network before its sender waits. */
    public static final int SEND_BUFFER_BYTES = 1 << 20;

    /** The ticket of a DoGet. */
    public sealed interface Get {}

    /** Asks for a fragment's rows. */
    public record Execute(String queryId, Fragment fragment) implements Get {}

    /** Asks for a file, in {@link Chunks}. */
    public record Read(String fileId) implements Get {}

    /** The descriptor of a DoPut, which sends a file in {@link Chunks} and is answered with its id. */
    public record Upload(String operationId) {}

    private Protocol() {}

    /** Adds what every call, and every answer, starts with. */
    public static void introduce(Metadata headers, ClusterToken token, ClusterToken.Role role) {
        headers.put(VERSION_HEADER, VERSION);
        headers.put(PROOF_HEADER, token.proof(role));
    }

    /** The words for a peer of another version. */
    public static String versionMismatch(@Nullable String backend, @Nullable String caller) {
        return "it speaks protocol version %s, and its caller version %s. Run the same release of Tagus on every node."
                .formatted(backend, caller);
    }
}
