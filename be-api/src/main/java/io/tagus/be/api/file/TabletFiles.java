package io.tagus.be.api.file;

import java.util.List;

/**
 * The files of one tablet at one moment.
 *
 * <p>Its <b>live rows</b> are the rows of its segments, less the positions in its delete files. Its <b>changes</b> are
 * the rows of stamped segments (sign +1, deleted since or not), the rows that stamped delete files point at (sign -1),
 * and the rows of its change files.
 */
public record TabletFiles(
        long tabletId, List<SegmentFile> segments, List<DeleteFile> deletes, List<ChangeFile> changes) {}
