package io.tagus.be.node;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendAddress;
import io.tagus.be.api.BackendDirectory;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.write.Compaction;
import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.RowDeletion;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.common.settings.Settings;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** A backend: a folder of immutable files, and a DuckDB that reads and writes them. */
public final class BackendNode implements Backend, AutoCloseable {
    public BackendNode(
            Path folder,
            BackendAddress address,
            BackendDirectory directory,
            Settings settings,
            Clock clock,
            RandomGenerator random) {}

    @Override
    public BackendStatus heartbeat(Authority authority) {
        return new BackendStatus(0, 1L << 40, 1L << 39, 1, 0, 0, new BackendStatus.Counters(0, 0, 0, 0));
    }

    @Override
    public BatchStream execute(String queryId, Fragment fragment) {
        throw unsupported();
    }

    @Override
    public void cancel(String queryId) {}

    @Override
    public Staged stage(StageRequest request) {
        throw unsupported();
    }

    @Override
    public Staged stageDeletion(RowDeletion request) {
        throw unsupported();
    }

    @Override
    public Optional<WrittenDeletes> resolve(KeyLookup request) {
        throw unsupported();
    }

    @Override
    public Compaction.Result compact(Compaction request) {
        throw unsupported();
    }

    @Override
    public WrittenDeletes remap(Compaction.Remap request) {
        throw unsupported();
    }

    @Override
    public String upload(String operationId, InputStream bytes) {
        throw unsupported();
    }

    @Override
    public void fetch(BackendAddress source, List<DataFile> files) {
        throw unsupported();
    }

    @Override
    public InputStream read(String fileId) {
        throw unsupported();
    }

    @Override
    public List<String> listFiles() {
        return List.of();
    }

    @Override
    public void delete(Authority authority, List<String> fileIds) {}

    @Override
    public void close() {}

    private static TagusException unsupported() {
        return ErrorCode.UNSUPPORTED.error("Table data is not supported");
    }
}
