package io.tagus.be.node.cache;

import io.tagus.be.api.repository.ObjectKeys;
import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.be.node.repository.Repository;
import io.tagus.be.node.repository.RepositoryErrors;
import io.tagus.common.TagusException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** Reads from repositories in the background. Nothing comes out of here that has not passed its checksum. */
final class Downloads {
    private final Function<RepositoryLocation, Repository> repositories;
    private final Executor background;
    private final LongAdder fetchedBytes = new LongAdder();

    Downloads(Function<RepositoryLocation, Repository> repositories, Executor background) {
        this.repositories = repositories;
        this.background = background;
    }

    /** A file's block index and its tail, as the repository has them. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Description(byte[] index, byte[] tail) {}

    /** The tail comes from the object itself, so one that is truncated is noticed whichever columns are read. */
    CompletableFuture<Description> describe(RemoteFile remote) {
        return CompletableFuture.supplyAsync(
                () -> {
                    String name = remote.repository().name();
                    String key = ObjectKeys.blocks(remote.file().id());
                    byte[] encoded = repositories
                            .apply(remote.repository())
                            .find(key)
                            .orElseThrow(() -> RepositoryErrors.missing(name, key));
                    fetchedBytes.add(encoded.length);
                    BlockIndex index = BlockIndex.decode(encoded, remote.file())
                            .orElseThrow(() ->
                                    RepositoryErrors.damaged(name, key, "it is not the intact index of its file"));
                    long offset = remote.file().bytes() - index.tailBytes();
                    byte[] tail = read(remote, offset, index.tailBytes());
                    if (Bytes.checksum(tail) != index.tailChecksum()) {
                        throw altered(remote, offset, tail.length);
                    }
                    return new Description(encoded, tail);
                },
                background);
    }

    /** Chunks that follow one another in the file, in one read. */
    CompletableFuture<byte[]> fetch(RemoteFile remote, List<Layout.Chunk> chunks) {
        return CompletableFuture.supplyAsync(
                () -> {
                    long start = chunks.get(0).offset();
                    byte[] bytes = read(
                            remote,
                            start,
                            chunks.stream().mapToInt(Layout.Chunk::length).sum());
                    for (Layout.Chunk chunk : chunks) {
                        if (Bytes.checksum(bytes, (int) (chunk.offset() - start), chunk.length()) != chunk.checksum()) {
                            throw altered(remote, chunk.offset(), chunk.length());
                        }
                    }
                    return bytes;
                },
                background);
    }

    long fetchedBytes() {
        return fetchedBytes.sum();
    }

    private byte[] read(RemoteFile remote, long offset, int length) {
        byte[] bytes = repositories
                .apply(remote.repository())
                .read(ObjectKeys.data(remote.file().id()), offset, length);
        fetchedBytes.add(length);
        return bytes;
    }

    private static TagusException altered(RemoteFile remote, long offset, int length) {
        return RepositoryErrors.damaged(
                remote.repository().name(),
                ObjectKeys.data(remote.file().id()),
                "the %s bytes at offset %s fail their checksum".formatted(length, offset));
    }
}
