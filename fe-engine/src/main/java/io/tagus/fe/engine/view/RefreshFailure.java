package io.tagus.fe.engine.view;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.RefreshTask.Reason;

/** Says why a view could not be refreshed by delta. */
final class RefreshFailure extends Exception {
    private static final long serialVersionUID = 1L;

    private final Reason reason;
    private final String detail;

    RefreshFailure(Reason reason, String detail) {
        super(detail);
        this.reason = reason;
        this.detail = detail;
    }

    /** Names the reason for which a delta's query failed. */
    static RefreshFailure ofDelta(TagusException error) {
        String message = error.getMessage();
        if (error.code() == ErrorCode.CHANGELOG_EXPIRED) {
            return new RefreshFailure(Reason.CHANGELOG_BROKEN, message);
        }
        return new RefreshFailure(
                message.contains("negative group count")
                        ? Reason.NEGATIVE_AGGREGATE_COUNT
                        : Reason.INCREMENTAL_EXECUTION_FAILED,
                message);
    }

    Reason reason() {
        return reason;
    }

    String describe(String view) {
        return "IVM incremental refresh failed for mv=%s, reason=%s, detail=%s".formatted(view, reason, detail);
    }
}
