package io.tagus.fe.cluster.repair;

/** What copying a replica needs from the code that writes and deletes files. */
public interface WritePath {
    /** Returns once every search for unused files that had begun has made its deletions. */
    void awaitCollection();

    /** Runs work in the partition's turn, which every write to a tablet with an incomplete replica takes. */
    void inTurn(long partitionId, Runnable work);
}
