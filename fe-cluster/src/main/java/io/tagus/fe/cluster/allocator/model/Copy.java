package io.tagus.fe.cluster.allocator.model;

/**
 * One replica of a tablet.
 *
 * @param unwanted whether an operator has asked for it to be replaced
 * @param cachedBytes how much of a remote tablet its node has in its cache
 */
public record Copy(long nodeId, State state, boolean unwanted, long cachedBytes) {
    /** Which of the tablet's files it has. */
    public enum State {
        COMPLETE,
        /** It missed a write. */
        LAGGING,
        /** It has never been complete, and does not count toward a quorum. */
        CLONING,
        /** A file is damaged. */
        BAD
    }

    public static Copy complete(long nodeId) {
        return new Copy(nodeId, State.COMPLETE, false, 0);
    }
}
