package io.tagus.be.api.file;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of (segment id, row position) pairs: rows that are no longer live.
 *
 * @param stamp the commit that deleted the rows; null if compaction wrote the file, which then stands for no change
 * @param segmentIds the segments that it points into
 */
public record DeleteFile(DataFile file, @Nullable Stamp stamp, List<String> segmentIds) {}
