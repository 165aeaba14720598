package io.tagus.fe.catalog.model;

import java.util.List;

/**
 * One bucket of a partition: its files, and the backends that hold them.
 *
 * @param version 1 when new, and one more for each change of its files, compaction included
 */
public record Tablet(long id, long partitionId, long version, List<Replica> replicas, Contents contents)
        implements Entity {

    /** A copy of a tablet, which has all files of its version. */
    public record Replica(long backendId, long version) {
        /** The version of a replica that has never been complete. */
        public static final long CLONING = 0;

        public boolean isCloning() {
            return version == CLONING;
        }
    }

    public static Tablet empty(long id, long partitionId, List<Long> backendIds) {
        List<Replica> replicas =
                backendIds.stream().map(backend -> new Replica(backend, 1)).toList();
        return new Tablet(id, partitionId, 1, replicas, Contents.EMPTY);
    }

    @Override
    public List<Long> owners() {
        return List.of(partitionId);
    }

    public Tablet withReplicas(List<Replica> next) {
        return new Tablet(id, partitionId, version, next, contents);
    }

    public List<Long> backendIds() {
        return replicas.stream().map(Replica::backendId).toList();
    }

    /** The backends with a complete replica. Only those serve reads, resolve keys or count toward a quorum. */
    public List<Long> completeBackendIds() {
        return replicas.stream()
                .filter(replica -> replica.version() == version)
                .map(Replica::backendId)
                .toList();
    }
}
