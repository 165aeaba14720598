package io.tagus.fe.cluster.repair;

import io.tagus.fe.catalog.model.Node;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** What copying files to a backend needs from the code that writes and deletes files. */
public interface WritePath {
    /** Returns once no search for unused files that had begun can delete these files from the backend. */
    void reprieve(long backendId, Collection<String> fileIds);

    /** Runs work during which these files, by backend, are not collected although the catalog does not name them there. */
    void sparing(Map<Long, List<String>> fileIds, Runnable work);

    /** Whether a statement or an open transaction may still need files of a backend whose replicas have moved. */
    boolean isInUse(Node node);

    /** Runs work in the partition's turn, which every write to a tablet with an incomplete replica takes. */
    void inTurn(long partitionId, Runnable checkStopped, Runnable work);
}
