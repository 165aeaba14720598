package io.tagus.fe.catalog.model;

import java.util.List;

/**
 * The run of a backend whose files were last compared with the catalog. Between two runs a folder can be emptied,
 * replaced or rolled back, so a file that one run took proves nothing about the next.
 *
 * @param folderIds every folder that the backend has answered with, since an earlier one may come back
 */
public record Incarnation(long id, long nodeId, String runId, List<String> folderIds) implements Entity {
    @Override
    public List<Long> owners() {
        return List.of(nodeId);
    }
}
