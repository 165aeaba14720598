package io.tagus.be.api.flight;

import io.grpc.Context;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.flight.FlightClient;
import org.jspecify.annotations.Nullable;

/** One call in flight. Any thread may fail it or close it, and the backend then stops its work. */
final class Call implements AutoCloseable {
    private final BackendAddress address;
    private final FlightClient client;
    private final Consumer<Call> onClose;

    /** Inside a call that this process serves, it ends with that call. */
    private final Context.CancellableContext context = Context.current().withCancellation();

    private volatile @Nullable String failure;

    Call(BackendAddress address, FlightClient client, Consumer<Call> onClose) {
        this.address = address;
        this.client = client;
        this.onClose = onClose;
    }

    /** Starts the call, or waits for a part of it. Whatever goes wrong is thrown as a {@link TagusException}. */
    <T> T run(Function<FlightClient, T> step) {
        Context previous = context.attach();
        try {
            return step.apply(client);
        } catch (TagusException e) {
            throw e;
        } catch (RuntimeException e) {
            throw explain(e);
        } finally {
            context.detach(previous);
        }
    }

    TagusException explain(Throwable cause) {
        if (cause.getCause() instanceof InterruptedException) {
            Thread.currentThread().interrupt();
            return interrupted();
        }
        String reason = failure;
        if (reason != null) {
            return WireErrors.unavailable(address, reason, null);
        }
        return context.isCancelled() ? interrupted() : WireErrors.decode(address, cause);
    }

    static TagusException interrupted() {
        return ErrorCode.INTERRUPTED.error("Query execution was interrupted");
    }

    void fail(String reason) {
        failure = reason;
        close();
    }

    @Override
    public void close() {
        context.close();
        onClose.accept(this);
    }
}
