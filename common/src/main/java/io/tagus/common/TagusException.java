package io.tagus.common;

import org.jspecify.annotations.Nullable;

/** An error whose message is written for the client. Made by {@link ErrorCode#error}. */
public final class TagusException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String message;

    TagusException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.message = message;
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return message;
    }
}
