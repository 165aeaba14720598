package io.tagus.fe.planner.context;

import io.tagus.be.api.file.ChangeFile;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.file.DeleteFile;
import io.tagus.be.api.file.Field;
import io.tagus.be.api.file.SegmentFile;
import io.tagus.be.api.file.Stamp;
import io.tagus.be.api.file.TabletFiles;
import io.tagus.fe.catalog.model.Column;
import io.tagus.fe.catalog.model.Contents;
import org.jspecify.annotations.Nullable;

/** Translates between the catalog's records, which are a stored format, and those that backends take. */
public final class Storage {
    private Storage() {}

    public static Field.Stored field(Column column) {
        return new Field.Stored(column.fieldId(), column.type(), column.defaultValue());
    }

    public static TabletFiles tablet(long tabletId, Contents contents) {
        return new TabletFiles(
                tabletId,
                contents.segments().stream().map(Storage::segment).toList(),
                contents.deletes().stream().map(Storage::deletes).toList(),
                contents.changes().stream()
                        .map(c -> new ChangeFile(file(c.file()), c.firstTso(), c.lastTso(), c.lastFieldId()))
                        .toList());
    }

    public static SegmentFile segment(Contents.Segment segment) {
        return new SegmentFile(file(segment.file()), stamp(segment.commit()), segment.lastFieldId());
    }

    public static DeleteFile deletes(Contents.Deletes deletes) {
        return new DeleteFile(file(deletes.file()), stamp(deletes.commit()), deletes.segmentIds());
    }

    public static DataFile file(Contents.File file) {
        return new DataFile(file.id(), file.bytes(), file.checksum(), file.rows());
    }

    public static Contents.File stored(DataFile file) {
        return new Contents.File(file.id(), file.bytes(), file.checksum(), file.rows());
    }

    private static @Nullable Stamp stamp(Contents.@Nullable Commit commit) {
        return commit == null ? null : new Stamp(commit.tso(), commit.step());
    }
}
