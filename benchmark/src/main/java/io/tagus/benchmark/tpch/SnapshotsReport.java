package io.tagus.benchmark.tpch;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a run on a mounted snapshot measured.
 *
 * @param mount at most what mounting read, of the snapshot's bytes
 * @param coldQ6 what it fetched, of the bytes of the chunks that it needs
 * @param suite what the 22 queries fetched, one after another from an empty cache, of the snapshot's bytes
 * @param smallCache its size, of the snapshot's bytes
 * @param faults wrong answers, and warm queries that fetched
 */
record SnapshotsReport(
        Share mount,
        Share coldQ6,
        Share suite,
        Share smallCache,
        List<Times> cold,
        List<Times> warm,
        List<Times> small,
        List<String> faults) {
    record Share(long bytes, long of) {
        double ratio() {
            return (double) bytes / of;
        }

        String line(String what, String ofWhat) {
            return String.format(Locale.ROOT, "%s %,d bytes: %.5f of %s %,d", what, bytes, ratio(), ofWhat, of);
        }
    }

    /** Milliseconds for the same query on the mounted tables and on local replicas. */
    record Times(double mounted, double local) {
        static Times total(List<Times> all) {
            return new Times(
                    all.stream().mapToDouble(Times::mounted).sum(),
                    all.stream().mapToDouble(Times::local).sum());
        }

        String cells() {
            return String.format(Locale.ROOT, " %9.1f %9.1f %6.2f", mounted, local, mounted / local);
        }
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add(Stream.of("cold ms", "warm ms", "small ms")
                .map(state -> " %9s %9s %6s".formatted(state, "local ms", "ratio"))
                .collect(Collectors.joining("", " ".repeat(5), "")));
        for (int i = 0; i < cold.size(); i++) {
            lines.add("Q%-4s".formatted(i + 1)
                    + cold.get(i).cells()
                    + warm.get(i).cells()
                    + small.get(i).cells());
        }
        lines.add("total" + Times.total(cold).cells() + Times.total(warm).cells()
                + Times.total(small).cells());
        lines.add(mount.line("Mounting read at most", "the snapshot's"));
        lines.add(coldQ6.line("A cold Q6 fetched", "its column chunks'"));
        lines.add(suite.line("All queries in a row fetched", "the snapshot's"));
        lines.add(smallCache.line("The small cache has", "the snapshot's"));
        if (faults.isEmpty()) {
            lines.add("All answers equal those on local replicas.");
        }
        faults.forEach(fault -> lines.add("WRONG " + fault));
        return lines;
    }
}
