package io.tagus.be.node;

import io.tagus.be.api.FragmentRunner;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.Fragment;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Settings;

/** The frontend's own small DuckDB, for fragments that read no table. */
public final class FrontendRunner implements FragmentRunner, AutoCloseable {
    public FrontendRunner(Settings settings) {}

    @Override
    public BatchStream execute(String queryId, Fragment fragment) {
        throw ErrorCode.UNSUPPORTED.error("Running a fragment is not supported");
    }

    @Override
    public void cancel(String queryId) {}

    @Override
    public void close() {}
}
