package io.tagus.be.api.flight;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.api.query.BatchStream;
import io.tagus.be.api.query.Fragment;
import io.tagus.be.api.query.Profile;
import io.tagus.be.api.query.UploadedColumn;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.api.repository.StoredObject;
import io.tagus.be.api.write.Compaction;
import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.RowDeletion;
import io.tagus.be.api.write.RowMerge;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;

/** A backend in another process. */
record RemoteBackend(Supplier<Connection> connection, BufferAllocator allocator, Executor background)
        implements Backend {
    private static final long CANCEL_WAIT_MILLIS = 1000;

    @Override
    public BackendStatus heartbeat(Authority authority) {
        return connection.get().sendPromptly(Command.HEARTBEAT, authority);
    }

    @Override
    public BackendStatus status() {
        return connection.get().sendPromptly(Command.STATUS, new Command.Nothing());
    }

    @Override
    public BatchStream execute(String queryId, Fragment fragment) {
        return RemoteBatches.open(connection.get(), new Protocol.Execute(queryId, fragment));
    }

    @Override
    public Profile profile(String queryId, Fragment fragment) {
        return send(Command.PROFILE, new Protocol.Execute(queryId, fragment));
    }

    /** Timers and KILL call this, so a silent backend holds them up only briefly. */
    @Override
    public void cancel(String queryId) {
        Connection target = connection.get();
        try {
            CompletableFuture.runAsync(() -> target.sendPromptly(Command.CANCEL, queryId), background)
                    .get(CANCEL_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException expected) {
            // The order is still on its way. If it never arrives, the pings fail the query's calls.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof TagusException failure
                    ? failure
                    : ErrorCode.INTERNAL.causedBy(e, "Query %s could not be cancelled", queryId);
        }
    }

    @Override
    public Staged stage(StageRequest request) {
        return send(Command.STAGE, request);
    }

    @Override
    public Staged stageDeletion(RowDeletion request) {
        return send(Command.STAGE_DELETION, request);
    }

    @Override
    public Optional<WrittenDeletes> resolve(KeyLookup request) {
        return send(Command.RESOLVE, request).deletes();
    }

    @Override
    public RowMerge.Result merge(RowMerge request) {
        return send(Command.MERGE, request);
    }

    @Override
    public DataFile compactTombstones(RowMerge.Tombstones request) {
        return send(Command.COMPACT_TOMBSTONES, request);
    }

    @Override
    public Compaction.Result compact(Compaction request) {
        return send(Command.COMPACT, request);
    }

    @Override
    public WrittenDeletes remap(Compaction.Remap request) {
        return send(Command.REMAP, request);
    }

    @Override
    public String upload(String operationId, InputStream bytes) {
        return RemoteUpload.send(connection.get(), operationId, bytes, allocator);
    }

    @Override
    public List<UploadedColumn> describe(String queryId, String fileId) {
        return send(Command.DESCRIBE, new Command.Describe(queryId, fileId)).columns();
    }

    @Override
    public void fetch(BackendAddress source, List<DataFile> files) {
        send(Command.FETCH, new Command.Fetch(source, files));
    }

    @Override
    public List<String> verify(List<DataFile> files) {
        return send(Command.VERIFY, new Command.Verify(files)).fileIds();
    }

    @Override
    public InputStream read(String fileId) {
        return Chunks.join(RemoteBatches.open(connection.get(), new Protocol.Read(fileId)));
    }

    @Override
    public List<String> listFiles() {
        return send(Command.LIST_FILES, new Command.Nothing()).fileIds();
    }

    @Override
    public void delete(Authority authority, List<String> fileIds) {
        send(Command.DELETE, new Command.Delete(authority, fileIds));
    }

    @Override
    public BackendStatus heartbeat(Authority authority, RepositoryLocation storage) {
        return connection.get().sendPromptly(Command.CLOUD_HEARTBEAT, new Command.CloudHeartbeat(authority, storage));
    }

    @Override
    public List<String> listCached() {
        return send(Command.LIST_CACHED, new Command.Nothing()).fileIds();
    }

    @Override
    public List<String> listShared() {
        return send(Command.LIST_SHARED, new Command.Nothing()).fileIds();
    }

    @Override
    public void deleteShared(Authority authority, List<String> fileIds) {
        send(Command.DELETE_SHARED, new Command.Delete(authority, fileIds));
    }

    @Override
    public void backUp(RepositoryLocation repository, List<DataFile> files) {
        send(Command.BACK_UP, new RepositoryMessages.Copy(repository, files));
    }

    @Override
    public void restore(RepositoryLocation repository, List<DataFile> files) {
        send(Command.RESTORE, new RepositoryMessages.Copy(repository, files));
    }

    @Override
    public Optional<byte[]> findObject(RepositoryLocation repository, String key) {
        return send(Command.FIND_OBJECT, new RepositoryMessages.Look(repository, key))
                .bytes();
    }

    @Override
    public boolean writeObject(
            Authority authority, RepositoryLocation repository, String key, byte[] bytes, boolean replace) {
        return send(Command.WRITE_OBJECT, new RepositoryMessages.Write(authority, repository, key, bytes, replace));
    }

    @Override
    public List<StoredObject> listObjects(RepositoryLocation repository, String folder) {
        return send(Command.LIST_OBJECTS, new RepositoryMessages.Look(repository, folder))
                .objects();
    }

    @Override
    public void deleteObjects(Authority authority, RepositoryLocation repository, List<String> keys) {
        send(Command.DELETE_OBJECTS, new RepositoryMessages.Remove(authority, repository, keys));
    }

    @Override
    public void uncache(Authority authority, List<Long> tabletIds, Map<String, Long> mountedFiles) {
        send(Command.UNCACHE, new RepositoryMessages.Uncache(authority, tabletIds, mountedFiles));
    }

    private <Q, A> A send(Command<Q, A> command, Q request) {
        return connection.get().send(command, request);
    }
}
