package io.tagus.fe.planner.fragment;

import io.tagus.fe.catalog.model.Tablet;
import io.tagus.fe.planner.pushdown.Locality;
import io.tagus.fe.planner.scan.Slice;
import io.tagus.fe.planner.scan.TabletScan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tablets of a query, and the backends that may read each. It starts from the replicas that the user may read, and
 * every request that it grants only narrows that, so none can lead a query out of its groups.
 */
final class Needs implements Locality {
    /** Tablets that one backend must read, and the ranks of the backends that may. */
    record Need(List<Long> tabletIds, long bytes, BitSet readers) {}

    /** Each tablet by itself, before any request. */
    private final Map<Long, Need> alone;

    /** For each tablet, the need that it is now part of. */
    private final Map<Long, Need> current;

    private final boolean colocates;

    /** @param colocates whether buckets may be kept together */
    Needs(Map<Long, Need> tablets, boolean colocates) {
        this.alone = tablets;
        this.current = new LinkedHashMap<>(tablets);
        this.colocates = colocates;
    }

    List<Need> all() {
        return among(current.keySet().stream());
    }

    @Override
    public boolean keepBucketsTogether(List<TabletScan> scans) {
        if (!colocates) {
            return false;
        }
        Map<Integer, List<Long>> byBucket = new TreeMap<>();
        for (Slice slice :
                scans.stream().flatMap(scan -> scan.slices().stream()).toList()) {
            Set<Long> read = slice.tablets().stream().map(Tablet::id).collect(Collectors.toSet());
            List<Long> tabletIds = slice.partition().tabletIds();
            for (int bucket = 0; bucket < tabletIds.size(); bucket++) {
                if (read.contains(tabletIds.get(bucket))) {
                    byBucket.computeIfAbsent(bucket, unused -> new ArrayList<>())
                            .add(tabletIds.get(bucket));
                }
            }
        }
        return grant(byBucket.values().stream()
                .map(bucket -> merge(among(bucket.stream())))
                .toList());
    }

    @Override
    public boolean keepBeside(List<TabletScan> spread, List<TabletScan> whole) {
        List<Need> copied = each(whole);
        if (copied.isEmpty()) {
            return true;
        }
        Need all = merge(copied);
        return all.bytes() <= each(spread).stream().mapToLong(Need::bytes).sum()
                && grant(among(tabletIds(spread)).stream()
                        .map(need -> new Need(need.tabletIds(), need.bytes(), both(need.readers(), all.readers())))
                        .toList());
    }

    private boolean grant(List<Need> narrowed) {
        if (narrowed.stream().anyMatch(need -> need.readers().isEmpty())) {
            return false;
        }
        narrowed.forEach(need -> need.tabletIds().forEach(id -> current.put(id, need)));
        return true;
    }

    /** The needs that the tablets are part of, each once. */
    private List<Need> among(Stream<Long> tabletIds) {
        Map<Long, Need> byFirstTablet = new LinkedHashMap<>();
        tabletIds
                .map(id -> Objects.requireNonNull(current.get(id)))
                .forEach(need -> byFirstTablet.putIfAbsent(need.tabletIds().get(0), need));
        return List.copyOf(byFirstTablet.values());
    }

    private List<Need> each(List<TabletScan> scans) {
        return tabletIds(scans).map(id -> Objects.requireNonNull(alone.get(id))).toList();
    }

    private static Need merge(List<Need> needs) {
        BitSet readers = (BitSet) needs.get(0).readers().clone();
        needs.forEach(need -> readers.and(need.readers()));
        return new Need(
                needs.stream().flatMap(need -> need.tabletIds().stream()).toList(),
                needs.stream().mapToLong(Need::bytes).sum(),
                readers);
    }

    private static Stream<Long> tabletIds(List<TabletScan> scans) {
        return scans.stream().flatMap(TabletScan::tablets).map(Tablet::id);
    }

    private static BitSet both(BitSet some, BitSet others) {
        BitSet common = (BitSet) some.clone();
        common.and(others);
        return common;
    }
}
