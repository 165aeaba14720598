package io.tagus.be.api.file;

import org.jspecify.annotations.Nullable;

/**
 * A file of rows.
 *
 * @param stamp the commit that wrote every row; null for a merged segment, whose rows hold their own TSO and LSN
 * @param lastFieldId the highest field id that the table had when the file was written; later columns read as defaults
 */
public record SegmentFile(DataFile file, @Nullable Stamp stamp, int lastFieldId) {}
