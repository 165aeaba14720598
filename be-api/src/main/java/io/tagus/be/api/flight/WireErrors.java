package io.tagus.be.api.flight;

import io.tagus.be.api.node.BackendAddress;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.ErrorFlightMetadata;
import org.apache.arrow.flight.FlightRuntimeException;
import org.apache.arrow.flight.FlightStatusCode;
import org.apache.arrow.flight.grpc.StatusUtils;
import org.jspecify.annotations.Nullable;

/** How errors cross the network: in a trailer that holds the code's name, a colon and the text. */
public final class WireErrors {
    /** The room for trailers that a caller must allow. */
    static final int MOST_TRAILER_BYTES = 1 << 20;

    private static final int MOST_CHARACTERS = 100_000;
    private static final String TRAILER = "tagus-error-bin";

    private WireErrors() {}

    public static FlightRuntimeException encode(TagusException failure) {
        String text = failure.getMessage();
        String shown = text.length() <= MOST_CHARACTERS ? text : text.substring(0, MOST_CHARACTERS) + "...";
        ErrorFlightMetadata trailers = new ErrorFlightMetadata();
        trailers.insert(TRAILER, (failure.code().name() + ":" + shown).getBytes(StandardCharsets.UTF_8));
        return CallStatus.UNKNOWN.withMetadata(trailers).toRuntimeException();
    }

    /** The backend's own error, or else that of the transport. */
    static TagusException decode(BackendAddress backend, Throwable failure) {
        CallStatus status = StatusUtils.fromThrowable(failure).status();
        ErrorFlightMetadata trailers = status.metadata();
        if (trailers != null && trailers.containsKey(TRAILER)) {
            String sent = new String(trailers.getByte(TRAILER), StandardCharsets.UTF_8);
            for (ErrorCode code : ErrorCode.values()) {
                if (sent.startsWith(code.name() + ":")) {
                    return code.error("%s", sent.substring(code.name().length() + 1));
                }
            }
        }
        return unavailable(backend, reason(status), failure);
    }

    /** A failure of the transport. Its code lets the caller try another replica. */
    static TagusException unavailable(BackendAddress backend, String reason, @Nullable Throwable cause) {
        String format = "Backend %s is unavailable: %s";
        return cause == null
                ? ErrorCode.BACKEND_FAILED.error(format, backend, reason)
                : ErrorCode.BACKEND_FAILED.causedBy(cause, format, backend, reason);
    }

    private static String reason(CallStatus status) {
        if (status.code() == FlightStatusCode.UNAUTHENTICATED) {
            return status.description();
        }
        for (Throwable cause = status.cause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof ConnectException) {
                return "nothing accepts connections there. Check that it is running.";
            }
            if (cause instanceof SSLException) {
                return "TLS failed (%s). Check its cluster_ca_file, and that its certificate names this address."
                        .formatted(cause instanceof SSLHandshakeException ? cause.getMessage() : "it may have none");
            }
            if (cause instanceof UnknownHostException) {
                return "its host name is unknown. Check the address.";
            }
        }
        String detail =
                status.description().lines().findFirst().orElse(status.code().name());
        return "the connection failed (" + detail + "). Check that a backend is running there.";
    }
}
