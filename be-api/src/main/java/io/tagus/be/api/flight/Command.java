package io.tagus.be.api.flight;

import io.tagus.be.api.Authority;
import io.tagus.be.api.Backend;
import io.tagus.be.api.BackendStatus;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.node.BackendAddress;
import io.tagus.be.api.query.Profile;
import io.tagus.be.api.query.UploadedColumn;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.api.write.Compaction;
import io.tagus.be.api.write.KeyLookup;
import io.tagus.be.api.write.RowDeletion;
import io.tagus.be.api.write.RowMerge;
import io.tagus.be.api.write.StageRequest;
import io.tagus.be.api.write.Staged;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.common.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.apache.arrow.flight.Action;
import org.apache.arrow.flight.Result;

/**
 * A call of {@link Backend} with one request and one answer, sent as a Flight action. A new call needs a constant here,
 * a place in {@link #ALL}, and a line in {@link RemoteBackend}.
 */
public final class Command<Q, A> {
    record Nothing() {}

    record CloudHeartbeat(Authority authority, RepositoryLocation storage) {}

    record Fetch(BackendAddress source, List<DataFile> files) {}

    record Delete(Authority authority, List<String> fileIds) {}

    record Listing(List<String> fileIds) {}

    record Verify(List<DataFile> files) {}

    record Describe(String queryId, String fileId) {}

    record Described(List<UploadedColumn> columns) {}

    record Resolved(Optional<WrittenDeletes> deletes) {}

    static final Command<Nothing, Nothing> PING = order("ping", Nothing.class, (backend, nothing) -> {});
    static final Command<Authority, BackendStatus> HEARTBEAT =
            new Command<>("heartbeat", Authority.class, BackendStatus.class, Backend::heartbeat);
    static final Command<CloudHeartbeat, BackendStatus> CLOUD_HEARTBEAT = new Command<>(
            "cloud-heartbeat",
            CloudHeartbeat.class,
            BackendStatus.class,
            (backend, beat) -> backend.heartbeat(beat.authority(), beat.storage()));
    static final Command<Nothing, BackendStatus> STATUS =
            new Command<>("status", Nothing.class, BackendStatus.class, (backend, nothing) -> backend.status());
    static final Command<String, Nothing> CANCEL = order("cancel", String.class, Backend::cancel);
    static final Command<Protocol.Execute, Profile> PROFILE = new Command<>(
            "profile",
            Protocol.Execute.class,
            Profile.class,
            (backend, request) -> backend.profile(request.queryId(), request.fragment()));
    static final Command<StageRequest, Staged> STAGE =
            new Command<>("stage", StageRequest.class, Staged.class, Backend::stage);
    static final Command<RowDeletion, Staged> STAGE_DELETION =
            new Command<>("stage-deletion", RowDeletion.class, Staged.class, Backend::stageDeletion);
    static final Command<KeyLookup, Resolved> RESOLVE = new Command<>(
            "resolve", KeyLookup.class, Resolved.class, (backend, lookup) -> new Resolved(backend.resolve(lookup)));
    static final Command<RowMerge, RowMerge.Result> MERGE =
            new Command<>("merge", RowMerge.class, RowMerge.Result.class, Backend::merge);
    static final Command<RowMerge.Tombstones, DataFile> COMPACT_TOMBSTONES =
            new Command<>("compact-tombstones", RowMerge.Tombstones.class, DataFile.class, Backend::compactTombstones);
    static final Command<Compaction, Compaction.Result> COMPACT =
            new Command<>("compact", Compaction.class, Compaction.Result.class, Backend::compact);
    static final Command<Compaction.Remap, WrittenDeletes> REMAP =
            new Command<>("remap", Compaction.Remap.class, WrittenDeletes.class, Backend::remap);
    static final Command<Describe, Described> DESCRIBE = new Command<>(
            "describe",
            Describe.class,
            Described.class,
            (backend, upload) -> new Described(backend.describe(upload.queryId(), upload.fileId())));
    static final Command<Fetch, Nothing> FETCH =
            order("fetch", Fetch.class, (backend, fetch) -> backend.fetch(fetch.source(), fetch.files()));
    static final Command<Verify, Listing> VERIFY = new Command<>(
            "verify", Verify.class, Listing.class, (backend, verify) -> new Listing(backend.verify(verify.files())));
    static final Command<Nothing, Listing> LIST_FILES = new Command<>(
            "list-files", Nothing.class, Listing.class, (backend, nothing) -> new Listing(backend.listFiles()));
    static final Command<Delete, Nothing> DELETE =
            order("delete", Delete.class, (backend, delete) -> backend.delete(delete.authority(), delete.fileIds()));

    static final Command<Nothing, Listing> LIST_SHARED = new Command<>(
            "list-shared", Nothing.class, Listing.class, (backend, nothing) -> new Listing(backend.listShared()));
    static final Command<Nothing, Listing> LIST_CACHED = new Command<>(
            "list-cached", Nothing.class, Listing.class, (backend, nothing) -> new Listing(backend.listCached()));
    static final Command<Delete, Nothing> DELETE_SHARED = order(
            "delete-shared",
            Delete.class,
            (backend, delete) -> backend.deleteShared(delete.authority(), delete.fileIds()));
    static final Command<RepositoryMessages.Copy, Nothing> BACK_UP = order(
            "back-up",
            RepositoryMessages.Copy.class,
            (backend, copy) -> backend.backUp(copy.repository(), copy.files()));
    static final Command<RepositoryMessages.Copy, Nothing> RESTORE = order(
            "restore",
            RepositoryMessages.Copy.class,
            (backend, copy) -> backend.restore(copy.repository(), copy.files()));
    static final Command<RepositoryMessages.Look, RepositoryMessages.Found> FIND_OBJECT = new Command<>(
            "find-object",
            RepositoryMessages.Look.class,
            RepositoryMessages.Found.class,
            (backend, look) -> new RepositoryMessages.Found(backend.findObject(look.repository(), look.key())));
    static final Command<RepositoryMessages.Write, Boolean> WRITE_OBJECT = new Command<>(
            "write-object",
            RepositoryMessages.Write.class,
            Boolean.class,
            (backend, write) -> backend.writeObject(
                    write.authority(), write.repository(), write.key(), write.bytes(), write.replace()));
    static final Command<RepositoryMessages.Look, RepositoryMessages.Listed> LIST_OBJECTS = new Command<>(
            "list-objects",
            RepositoryMessages.Look.class,
            RepositoryMessages.Listed.class,
            (backend, look) -> new RepositoryMessages.Listed(backend.listObjects(look.repository(), look.key())));
    static final Command<RepositoryMessages.Remove, Nothing> DELETE_OBJECTS = order(
            "delete-objects",
            RepositoryMessages.Remove.class,
            (backend, remove) -> backend.deleteObjects(remove.authority(), remove.repository(), remove.keys()));
    static final Command<RepositoryMessages.Uncache, Nothing> UNCACHE = order(
            "uncache",
            RepositoryMessages.Uncache.class,
            (backend, order) -> backend.uncache(order.authority(), order.tabletIds(), order.mountedFiles()));

    private static final List<Command<?, ?>> ALL = List.of(
            PING,
            HEARTBEAT,
            STATUS,
            CANCEL,
            PROFILE,
            STAGE,
            STAGE_DELETION,
            RESOLVE,
            MERGE,
            COMPACT_TOMBSTONES,
            COMPACT,
            REMAP,
            DESCRIBE,
            FETCH,
            VERIFY,
            LIST_FILES,
            DELETE,
            CLOUD_HEARTBEAT,
            LIST_CACHED,
            LIST_SHARED,
            DELETE_SHARED,
            BACK_UP,
            RESTORE,
            FIND_OBJECT,
            WRITE_OBJECT,
            LIST_OBJECTS,
            DELETE_OBJECTS,
            UNCACHE);

    private final String name;
    private final Class<Q> request;
    private final Class<A> answer;
    private final BiFunction<Backend, Q, A> work;

    private Command(String name, Class<Q> request, Class<A> answer, BiFunction<Backend, Q, A> work) {
        this.name = name;
        this.request = request;
        this.answer = answer;
        this.work = work;
    }

    /** A command whose answer says only that it is done. */
    private static <Q> Command<Q, Nothing> order(String name, Class<Q> request, BiConsumer<Backend, Q> work) {
        return new Command<>(name, request, Nothing.class, (backend, value) -> {
            work.accept(backend, value);
            return new Nothing();
        });
    }

    /** Carries out an action on a backend, and returns the answer. */
    public static Result serve(Action action, Backend backend) {
        Command<?, ?> command = ALL.stream()
                .filter(known -> known.name.equals(action.getType()))
                .findFirst()
                .orElseThrow(() -> ErrorCode.BACKEND_FAILED.error(
                        "The backend does not know the call '%s'. Run the same release of Tagus on every node.",
                        action.getType()));
        return new Result(command.serve(action.getBody(), backend));
    }

    private byte[] serve(byte[] body, Backend backend) {
        return Json.write(work.apply(backend, Json.read(body, request)), answer);
    }

    Action action(Q value) {
        return new Action(name, Json.write(value, request));
    }

    A answer(Result result) {
        return Json.read(result.getBody(), answer);
    }
}
