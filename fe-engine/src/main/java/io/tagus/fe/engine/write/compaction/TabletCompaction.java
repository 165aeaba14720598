package io.tagus.fe.engine.write.compaction;

import io.tagus.be.api.Backend;
import io.tagus.be.api.file.ChangeFile;
import io.tagus.be.api.file.DataFile;
import io.tagus.be.api.write.Compaction;
import io.tagus.be.api.write.RowMerge;
import io.tagus.be.api.write.WrittenDeletes;
import io.tagus.fe.catalog.CatalogChange;
import io.tagus.fe.catalog.data.CommitCompaction;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Schema;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.planner.context.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One compaction of one tablet: the files that it removes, and those that it has written in their place. */
final class TabletCompaction {

    private final String operationId;
    private final CompactionPlan plan;
    private final Set<String> removed = new HashSet<>();
    private final List<Contents.Segment> segments = new ArrayList<>();
    private final List<Contents.Deletes> deletes = new ArrayList<>();
    private final List<Contents.Changes> changes = new ArrayList<>();
    private final List<Contents.File> tombstones = new ArrayList<>();

    TabletCompaction(String operationId, CompactionPlan plan) {

        this.operationId = operationId;
        this.plan = plan;
        plan.replaced().files().forEach(file -> removed.add(file.id()));
        plan.expired().forEach(expired -> removed.add(expired.file().id()));
    }

    /** The long part, which runs while writes go on. Returns the files written. */
    List<DataFile> merge(Backend backend, Schema schema, Tablet tablet) {
        Contents replaced = plan.replaced();
        if (replaced.equals(Contents.EMPTY)) {
            return List.of();
        }
        List<String> fileIds = Stream.concat(
                        replaced.segments().stream().map(Contents.Segment::file),
                        replaced.changes().stream().map(Contents.Changes::file))
                .map(Contents.File::id)
                .toList();
        Compaction.Result result = backend.compact(new Compaction(
                operationId,
                Storage.tablet(tablet.id(), tablet.contents()),
                schema.keysFirst().stream().map(Storage::field).toList(),
                schema.keyCount(),
                fileIds,
                plan.keepChangesAfter()));
        DataFile merged = result.segment();
        if (merged != null) {
            segments.add(new Contents.Segment(Storage.stored(merged), null, schema.lastFieldId()));
        }
        WrittenDeletes kept = result.deletes();
        if (kept != null) {
            deletes.add(new Contents.Deletes(Storage.stored(kept.file()), null, kept.segmentIds()));
        }
        ChangeFile folded = result.changes();
        if (folded != null) {
            changes.add(new Contents.Changes(
                    Storage.stored(folded.file()), folded.firstTso(), folded.lastTso(), folded.lastFieldId()));
        }
        if (!replaced.tombstones().isEmpty()) {
            tombstones.add(Storage.stored(backend.compactTombstones(new RowMerge.Tombstones(
                    operationId,
                    schema.keys().stream().map(Storage::field).toList(),
                    Storage.field(schema.sequence().orElseThrow()),
                    replaced.tombstones().stream().map(Storage::file).toList()))));
        }
        return added().files().stream().map(Storage::file).toList();
    }

    /** The short part, inside the turn: carries over the deletes that came meanwhile. Returns the files written. */
    List<DataFile> catchUp(Backend backend, Tablet current) {
        List<DataFile> written = new ArrayList<>();
        for (Contents.Deletes late : current.contents().deletes()) {
            if (!removed.add(late.file().id())) {
                continue;
            }
            if (Collections.disjoint(late.segmentIds(), removed)) {
                deletes.add(late);
                continue;
            }
            // The rows were live when they were merged, so there is a merged segment.
            WrittenDeletes remapped = backend.remap(new Compaction.Remap(
                    operationId,
                    Storage.deletes(late),
                    plan.replaced().segments().stream().map(Storage::segment).toList(),
                    Storage.segment(segments.get(0))));
            deletes.add(new Contents.Deletes(Storage.stored(remapped.file()), late.commit(), remapped.segmentIds()));
            written.add(remapped.file());
        }
        return written;
    }

    CatalogChange change(Tablet tablet, Set<Long> holders) {
        return new CommitCompaction(tablet.id(), Set.copyOf(removed), added(), holders, plan.reclaimedThrough());
    }

    private Contents added() {
        return new Contents(List.copyOf(segments), List.copyOf(deletes), List.copyOf(changes), List.copyOf(tombstones));
    }
}
