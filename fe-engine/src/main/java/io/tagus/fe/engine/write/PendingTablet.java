package io.tagus.fe.engine.write;

import io.tagus.be.api.file.DataFile;
import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.data.CommitWrite;
import io.tagus.fe.catalog.data.Incarnations;
import io.tagus.fe.catalog.data.TabletWrite;
import io.tagus.fe.catalog.model.Contents;
import io.tagus.fe.catalog.model.Partition;
import io.tagus.fe.catalog.model.PreparedLoad;
import io.tagus.fe.catalog.model.Table;
import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.planner.context.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A transaction's steps in one tablet, and the delete files worked out for them so far. */
final class PendingTablet {
    private final Table table;
    private final long partitionId;
    private final int bucket;
    private final List<Stager.Part> steps = new ArrayList<>();
    /** The backends that have all files of the resolved steps. */
    private final Set<Long> holders = new HashSet<>();
    /** The first {@link #resolvedSteps} steps amount to {@link #added}, while the tablet is {@link #base} on the same backends. */
    private Contents base = Contents.EMPTY;

    private List<Long> backendIds = List.of();
    private List<Long> completeIds = List.of();
    private CatalogState resolvedOn = CatalogState.EMPTY;
    private Contents added = Contents.EMPTY;
    private int resolvedSteps;

    PendingTablet(Table table, Partition partition, Tablet tablet) {
        this.table = table;
        this.partitionId = partition.id();
        this.bucket = partition.tabletIds().indexOf(tablet.id());
    }

    long partitionId() {
        return partitionId;
    }

    void add(Stager.Part step) {
        steps.add(step);
    }

    void dropSteps(int first) {
        steps.removeIf(part -> part.step().number() >= first);
        if (resolvedSteps > steps.size()) {
            startOver();
        }
    }

    boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Appends need no turn, except while a replica is being repaired, which could never catch up with them. */
    boolean needsTurn(CatalogState state) {
        return removesRows()
                || state.find(Partition.class, partitionId)
                        .map(partition ->
                                state.get(Tablet.class, partition.tabletIds().get(bucket)))
                        .filter(tablet -> tablet.completeBackendIds().size()
                                < tablet.replicas().size())
                        .isPresent();
    }

    boolean removesRows() {
        return steps.stream().anyMatch(part -> !part.step().key().isEmpty());
    }

    /** For a transaction of one statement. */
    PreparedLoad.Part prepared() {
        Step step = steps.get(0).step();
        return new PreparedLoad.Part(
                partitionId,
                bucket,
                step.segment() == null ? null : Storage.stored(step.segment()),
                step.deletedKeys() == null ? null : Storage.stored(step.deletedKeys()));
    }

    /** Resolves each step against the tablet and the steps before it. */
    TabletWrite resolve(CatalogState state, boolean overwritten, KeyResolver resolver) {
        Partition partition = CommitWrite.partition(state, table, partitionId);
        Tablet tablet = state.get(Tablet.class, partition.tabletIds().get(bucket));
        Contents current = overwritten ? Contents.EMPTY : tablet.contents();
        List<Long> complete = tablet.completeBackendIds().stream()
                .filter(resolver.cluster()::isAlive)
                .toList();
        boolean restarted =
                !Incarnations.stillHolding(holders, resolvedOn, state).equals(holders);
        resolvedOn = state;
        if (restarted
                || !current.equals(base)
                || !tablet.backendIds().equals(backendIds)
                || !complete.equals(completeIds)) {
            completeIds = complete;
            backendIds = tablet.backendIds();
            base = current;
            startOver();
        }
        for (; resolvedSteps < steps.size(); resolvedSteps++) {
            Stager.Part staged = steps.get(resolvedSteps);
            Step step = staged.step();
            holders.retainAll(resolver.replicator().extend(state, tablet, step.delivered(), staged.holdersAt(state)));
            Contents visible = TabletWrite.append(base, added, TabletWrite.UNCOMMITTED);
            KeyResolver.Resolution resolution = resolver.resolve(state, tablet, visible, holders, step);
            if (!step.sourceHolds(partition, resolution.found())) {
                throw ErrorCode.CONFLICT.error(
                        "Another write changed rows of table '%s' that this transaction updates or deletes. "
                                + "Nothing was written; run the transaction again.",
                        table.name());
            }
            holders.retainAll(resolution.holders());
            added = TabletWrite.append(added, filesOf(step, resolution), TabletWrite.UNCOMMITTED);
        }
        return new TabletWrite(partitionId, bucket, added, Set.copyOf(holders), removesRows() ? base : null);
    }

    private void startOver() {
        holders.clear();
        holders.addAll(backendIds);
        added = Contents.EMPTY;
        resolvedSteps = 0;
    }

    private Contents filesOf(Step step, KeyResolver.Resolution resolution) {
        Contents.Commit commit = new Contents.Commit(TabletWrite.UNCOMMITTED, step.number());
        return new Contents(
                Stream.<DataFile>ofNullable(resolution.files().segment())
                        .map(file -> new Contents.Segment(
                                Storage.stored(file), commit, table.schema().lastFieldId()))
                        .toList(),
                resolution.found().stream()
                        .map(found -> new Contents.Deletes(Storage.stored(found.file()), commit, found.segmentIds()))
                        .toList(),
                List.of(),
                Stream.<DataFile>ofNullable(resolution.files().tombstones())
                        .map(Storage::stored)
                        .toList());
    }
}
