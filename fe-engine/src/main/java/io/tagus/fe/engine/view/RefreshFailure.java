package io.tagus.fe.engine.view;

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

    Reason reason() {
        return reason;
    }

    String describe(String view) {
        return "IVM incremental refresh failed for mv=%s, reason=%s, detail=%s".formatted(view, reason, detail);
    }
}
