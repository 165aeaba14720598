package io.tagus.be.api.write;

import io.tagus.be.api.file.DataFile;
import java.util.List;

/** A new delete file, and the segments that it points into. */
public record WrittenDeletes(DataFile file, List<String> segmentIds) {}
